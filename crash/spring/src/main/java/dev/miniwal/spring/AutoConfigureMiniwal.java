package dev.miniwal.spring;

import dev.miniwal.spring.internal.ContextExtension;
import dev.miniwal.spring.internal.DataSourceCustomizer;
import dev.miniwal.testkit.junit.Simulated;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;
import org.springframework.core.Ordered;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.ContextCustomizerFactories;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.test.context.junit.jupiter.SpringExtension;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import java.sql.Connection;
import java.sql.Statement;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import dev.miniwal.server.Server;
import java.lang.annotation.Target;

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
