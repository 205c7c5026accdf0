package dev.miniwal.testkit.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Runs a test's body once to its end, and then again for each place where the power can be cut: at each disk operation,
 * after each promise, and around each effect. The body is held there while each state that the cut can leave is checked.
 * It stops at the first failure, and a pass says how much it covered.
 *
 * <p>The body and the check take the parameters that {@link Simulated} lists, and {@link Promises}. The body may use
 * threads, and need not do the same in every run. The runs follow one another, though other tests may run beside them.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@Execution(ExecutionMode.SAME_THREAD)
@ExtendWith({MachineExtension.class, CrashTestExtension.class})
public @interface CrashTest {
    /**
     * The name of the method that judges a crash state, by throwing if it is wrong. Each state is a new disk, which the
     * method reaches through its own parameters, or by the body's {@code DataSource}, URL or pool. A database there has
     * been recovered. The method runs on a thread of its own, and should leave the test's fields as it finds them.
     */
    String check();

    /** The most places to cut at. Those of a longer body are sampled by seed. */
    int cuts() default Integer.MAX_VALUE;

    /**
     * The most states to check on each side of a cut, at least 2. If there are more, those that find most bugs are
     * taken: all and none of what was unsynced lost, then each file and operation lost alone and kept alone.
     */
    int states() default 64;
}
