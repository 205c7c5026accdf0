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
 * Runs a test's body once to its end, then again for each of its disk operations with the power cut there, and checks
 * what each cut can leave. It stops at the first failure.
 *
 * <p>The body and the check take the parameters that {@link Simulated} lists, and {@link Promises}. The body must do the
 * same disk operations in every run. The runs of one test follow one another, though other tests may run beside them.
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
     * method must reach through its own parameters. A database that it asks for has been recovered.
     */
    String check();

    /** The most operations to cut at. Those of a longer body are sampled by seed. */
    int cuts() default Integer.MAX_VALUE;

    /**
     * The most states to check for one cut, at least 2. If it can leave more, they are the two extremes, where all and
     * none of what was unsynced survives, and a seeded sample of the others.
     */
    int states() default 16;
}
