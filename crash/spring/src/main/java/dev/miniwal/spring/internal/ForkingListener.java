package dev.miniwal.spring.internal;

import dev.miniwal.testkit.spi.extension.MachineLife;
import dev.miniwal.testkit.spi.extension.Surroundings;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.springframework.core.Ordered;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.TestExecutionListener;
import org.springframework.util.ClassUtils;

/** Spring's side. It gives each test its database, around the listeners that run SQL. */
public final class ForkingListener implements TestExecutionListener, Ordered {
    /** After the listener that closes a dirty context before a test, and ahead of transactions and {@code @Sql}. */
    private static final int ORDER = 3100;

    private static final Set<Class<?>> SEEN = ConcurrentHashMap.newKeySet();

    private Runnable afterTest = () -> {};

    static boolean hasSeen(Class<?> testClass) {
        return SEEN.contains(testClass);
    }

    @Override
    public int getOrder() {
        return ORDER;
    }

    @Override
    public void beforeTestClass(TestContext spring) {
        if (!isAnnotated(spring.getTestClass())) {
            return;
        }
        SEEN.add(spring.getTestClass());
        ContextDatabase database = databaseOf(spring);
        database.requireUsedBy(spring.getApplicationContext());
        // A nested class goes on from its outer one's @BeforeAll.
        if (!(ClassUtils.isInnerClass(spring.getTestClass())
                && hasSeen(spring.getTestClass().getEnclosingClass()))) {
            database.beginClass();
        }
    }

    @Override
    public void beforeTestMethod(TestContext spring) {
        ExtensionContext test = ContextExtension.NEXT_TEST.get();
        ContextExtension.NEXT_TEST.remove();
        if (!hasSeen(spring.getTestClass()) || test == null) {
            return;
        }
        ContextDatabase database = databaseOf(spring);
        StartingPoint start = Surroundings.perClass(test, StartingPoint.class, StartingPoint.class, database::save);
        MachineLife machines = Surroundings.machineLife(test);
        if (machines.isNeeded(test)) {
            afterTest = () -> database.takeBack(() -> machines.end(test), start);
            // After @DirtiesContext it is another board than the class began with.
            Surroundings.setSwitchboard(test.getParent().orElseThrow(), database.board());
            Surroundings.setStartingDisk(test, start.disk());
            database.handOver(() -> machines.start(test));
        } else {
            afterTest = () -> database.endTest(start);
            database.beginTest(start);
        }
    }

    @Override
    public void afterTestMethod(TestContext spring) {
        Runnable ending = afterTest;
        afterTest = () -> {};
        ending.run();
    }

    private static boolean isAnnotated(Class<?> testClass) {
        return AnnotationSupport.findRepeatableAnnotations(testClass, ExtendWith.class).stream()
                        .anyMatch(extensions -> List.of(extensions.value()).contains(ContextExtension.class))
                || (TestContextAnnotationUtils.searchEnclosingClass(testClass)
                        && isAnnotated(testClass.getEnclosingClass()));
    }

    private static ContextDatabase databaseOf(TestContext spring) {
        return spring.getApplicationContext().getBean(ContextDatabase.class);
    }
}
