package dev.miniwal.tests;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** A test that boots a guest, Wine or a second browser. With those, a plain build would take too long. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfEnvironmentVariable(
        named = "CI",
        matches = "true",
        disabledReason = "it takes minutes; set CI=true to run it")
public @interface Heavy {}
