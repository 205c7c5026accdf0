package dev.miniwal.spring.internal;

import dev.miniwal.testkit.spi.extension.Surroundings;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/**
 * JUnit's side. A test's machine must be there before Spring opens a transaction or runs {@code @Sql}, and after it has
 * ended them, in whichever order the user wrote the annotations. So {@code ForkingListener} starts it from among
 * Spring's own callbacks, and this only tells it which test is next.
 */
public final class ContextExtension implements BeforeAllCallback, ExecutionCondition, BeforeEachCallback {
    static final ThreadLocal<@Nullable ExtensionContext> NEXT_TEST = new ThreadLocal<>();

    @Override
    public void beforeAll(ExtensionContext testClass) {
        Surroundings.takeOverMachines(testClass);
        Surroundings.setSwitchboard(
                testClass,
                SpringExtension.getApplicationContext(testClass)
                        .getBean(ContextDatabase.class)
                        .board());
    }

    /** A condition is the one callback that gets a test's context ahead of every other extension's {@code beforeEach}. */
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        NEXT_TEST.set(context);
        return ConditionEvaluationResult.enabled("miniwal disables no test");
    }

    @Override
    public void beforeEach(ExtensionContext test) {
        if (!ForkingListener.hasSeen(test.getRequiredTestClass())) {
            throw new ExtensionConfigurationException(
                    "@AutoConfigureMiniwal needs Spring's JUnit extension and its default listeners:"
                            + " add @SpringBootTest or @DataJpaTest, and give any @TestExecutionListeners the mode MERGE_WITH_DEFAULTS");
        }
    }
}
