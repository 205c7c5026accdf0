package dev.miniwal.spring.internal;

import dev.miniwal.testkit.spi.extension.Surroundings;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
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
 * JUnit's side. A test's machine must be there before Spring opens a transaction or runs {@code @Sql}, and after it has
 * ended them, in whichever order the user wrote the annotations. So {@code ForkingListener} starts it from among
 * Spring's own callbacks, and this only tells it which test is next.
 */
public final class ContextExtension implements BeforeAllCallback, ExecutionCondition, BeforeEachCallback {
static final ThreadLocal<@Nullable ExtensionContext> NEXT_TEST = new ThreadLocal<>();

@Override public void beforeAll(ExtensionContext testClass) {
Surroundings.takeOverMachines(testClass);
Surroundings.setSwitchboard(testClass, SpringExtension.getApplicationContext(testClass).getBean(ContextDatabase.class).board());
}

/** A condition is the one callback that gets a test's context ahead of every other extension's {@code beforeEach}. */
@Override public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
NEXT_TEST.set(context);
return ConditionEvaluationResult.enabled("miniwal disables no test");
}

@Override public void beforeEach(ExtensionContext test) {
if (!ForkingListener.hasSeen(test.getRequiredTestClass())) {
throw new ExtensionConfigurationException("@AutoConfigureMiniwal needs Spring's JUnit extension and its default listeners:"
+ " add @SpringBootTest or @DataJpaTest, and give any @TestExecutionListeners the mode MERGE_WITH_DEFAULTS");
}
}
}
