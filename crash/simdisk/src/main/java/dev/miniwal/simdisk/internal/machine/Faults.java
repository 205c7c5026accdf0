package dev.miniwal.simdisk.internal.machine;

import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Operation.Kind;
import dev.miniwal.simdisk.model.Trigger;
import dev.miniwal.simdisk.model.When;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The faults that are set on a disk. One operation meets one fault at most; another that is due waits for its next match. */
public final class Faults {
    private final List<Armed> armed = new ArrayList<>();

    public Trigger add(When when, Fault fault) {
        if (when.isOnceDone()
                && (fault instanceof Fault.ShortWrite
                        || fault instanceof Fault.FlippedBit
                        || fault instanceof Fault.LostNames)) {
            throw new IllegalArgumentException(fault + " is part of its operation, so it cannot strike onceDone()");
        }
        Armed trigger = new Armed(when, fault);
        armed.add(trigger);
        return trigger;
    }

    public List<String> neverFired() {
        return armed.stream()
                .filter(trigger -> !trigger.cancelled && !trigger.fired())
                .map(trigger -> trigger + " (matches so far: " + trigger.matches + ")")
                .toList();
    }

    @Nullable
    Armed fire(Operation operation) {
        Armed chosen = null;
        for (Armed trigger : armed) {
            if (trigger.countAndSeeIfDue(operation) && chosen == null) {
                chosen = trigger;
            }
        }
        if (chosen != null && !chosen.fired()) {
            chosen.firedAt = operation;
        }
        return chosen;
    }

    static final class Armed implements Trigger {
        final When when;
        final Fault fault;
        private long matches;

        // A test reads and sets these outside the machine's monitor.
        private volatile @Nullable Operation firedAt;
        private volatile boolean cancelled;

        private Armed(When when, Fault fault) {
            this.when = when;
            this.fault = fault;
        }

        private boolean countAndSeeIfDue(Operation operation) {
            boolean spent = cancelled || (fired() && !when.isOnwards());
            return !spent && canHit(operation) && when.matches(operation) && ++matches >= when.ordinal();
        }

        private boolean canHit(Operation operation) {
            if (fault instanceof Fault.ShortWrite limit) {
                return operation.kind() == Kind.WRITE && operation.length() > limit.bytes();
            } else if (fault instanceof Fault.FlippedBit) {
                return (operation.kind() == Kind.WRITE || operation.kind() == Kind.READ) && operation.length() > 0;
            } else if (fault instanceof Fault.LostNames) {
                return operation.kind() == Kind.SYNC || operation.kind() == Kind.DATASYNC;
            }
            return true;
        }

        @Override
        public Optional<Operation> firedAt() {
            return Optional.ofNullable(firedAt);
        }

        @Override
        public void cancel() {
            cancelled = true;
        }

        @Override
        public String toString() {
            return fault.toString().replace("[]", "") + " at " + when;
        }
    }
}
