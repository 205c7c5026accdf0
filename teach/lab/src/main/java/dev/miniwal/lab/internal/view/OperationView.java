package dev.miniwal.lab.internal.view;

import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.testkit.spi.explain.Explanation;

/** A line of the disk's trace. A crash has no caller. */
public record OperationView(long number, Operation.Kind kind, String text, boolean failed, String caller) {
    /** Reads change nothing, and would drown the rest. */
    static boolean isWorthShowing(Operation operation) {
        return operation.kind().isChange() || operation.path().isEmpty();
    }

    static OperationView of(Operation operation) {
        return new OperationView(
                operation.number(),
                operation.kind(),
                operation.describe(),
                operation.error() != null,
                operation.caller() == null ? "" : Explanation.placeOf(operation));
    }
}
