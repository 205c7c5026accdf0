package dev.miniwal.testkit.spi.stage;

import static java.util.Objects.requireNonNull;

import dev.miniwal.testkit.internal.contract.Violation;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A step did not do what it says. Its message is the step's output, so a scenario can expect it. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Whose fault it is. */
    public enum Kind {
        /** A fault that the scenario set has struck. Only an expectation can make this fail a scenario. */
        EXCUSED,
        /** The step makes no sense here. */
        MISTAKE,
        /** What the step waits for did not come. */
        STUCK,
        /** A statement failed, and no fault explains it. */
        ERROR,
        /** A database did not open, and no fault explains it. */
        NO_RECOVERY,
        /** The contract is broken. */
        BROKEN
    }

    private final Kind kind;
    private final transient @Nullable Violation violation;

    public Failure(Kind kind, String message) {
        this(kind, message, null);
    }

    public Failure(Violation violation) {
        this(Kind.BROKEN, violation.message(), violation);
    }

    private Failure(Kind kind, String message, @Nullable Violation violation) {
        super((kind == Kind.BROKEN ? "BROKEN: " : "ERROR: ") + message, null, true, false);
        this.kind = kind;
        this.violation = violation;
    }

    public static Failure mistake(String message) {
        return new Failure(Kind.MISTAKE, message);
    }

    public Kind kind() {
        return kind;
    }

    public Optional<Violation> violation() {
        return Optional.ofNullable(violation);
    }

    public List<String> lines() {
        return requireNonNull(getMessage()).lines().toList();
    }
}
