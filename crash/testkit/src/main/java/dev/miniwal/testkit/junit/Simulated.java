package dev.miniwal.testkit.junit;

import dev.miniwal.simdisk.model.Profile;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test a simulated disk of its own, with a database on it if the test asks for one.
 *
 * <p>A test, and its {@code @BeforeEach} and {@code @AfterEach} methods, may take a {@link Machine}, a {@code Database},
 * a {@code DataSource}, a {@link JdbcUrl} string, the {@code SimDisk}, or its root as a {@code Path}. Tests share
 * nothing, and may run in parallel. The annotation nearest to a test replaces any on the classes around it.
 */
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(MachineExtension.class)
public @interface Simulated {
    /** Statements that set up the template, before any {@link Template} method. Each test gets a fork of it. */
    String[] sql() default {};

    /** The database's settings, each as {@code name=value}. */
    String[] settings() default {};

    /** What a power cut may leave. */
    Profile profile() default Profile.STRICT;

    /** Picks crash states and sampled cuts. The configuration parameter {@code miniwal.seed} overrides it. */
    long seed() default 1;
}
