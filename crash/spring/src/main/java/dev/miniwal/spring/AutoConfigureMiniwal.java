package dev.miniwal.spring;

import dev.miniwal.spring.internal.ContextExtension;
import dev.miniwal.spring.internal.DataSourceCustomizer;
import dev.miniwal.testkit.junit.Simulated;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.springframework.test.context.ContextCustomizerFactories;

/**
 * Beside {@code @SpringBootTest} or {@code @DataJpaTest}, points the application's {@code DataSource} at miniwal.
 *
 * <p>Migrations run once for each context, and each test gets a fork of the result, so it may commit and need not clean
 * up. The tests are {@link Simulated}: they may take a {@code Machine}, and be a {@code @CrashTest} whose body and check
 * both use the context's beans. Such tests take turns, even where JUnit runs others in parallel.
 */
@Documented
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Simulated
@ExtendWith(ContextExtension.class)
@ContextCustomizerFactories(DataSourceCustomizer.class)
@ResourceLock("dev.miniwal.spring")
public @interface AutoConfigureMiniwal {}
