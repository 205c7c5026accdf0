package dev.miniwal.testkit.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method that sets up the disk which the tests of its class, and of the classes nested in it, start from.
 *
 * <p>It takes the parameters that {@link Simulated} lists. It runs once for each test class and each distinct {@code
 * Simulated} annotation in it. Its database is then shut down, and all that it wrote is made durable.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Template {}
