package dev.miniwal.simdisk.internal.machine;

import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Operation.Kind;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Numbers the operations and, only when asked, keeps them and finds their source lines. */
public final class Tracer {
    private static final List<String> PLUMBING = List.of("java.", "jdk.", "sun.", "dev.miniwal.simdisk.internal.");

    private long count;
    private @Nullable Operation last;
    private @Nullable List<Operation> trace;
    private @Nullable List<String> skippedCallers;

    Tracer fork() {
        Tracer fork = new Tracer();
        fork.count = count;
        fork.skippedCallers = skippedCallers;
        return fork;
    }

    public long count() {
        return count;
    }

    @Nullable
    Operation last() {
        return last;
    }

    public void start() {
        trace = new ArrayList<>();
    }

    public void recordCallers(List<String> skippedPrefixes) {
        skippedCallers =
                Stream.concat(PLUMBING.stream(), skippedPrefixes.stream()).toList();
    }

    public List<Operation> trace() {
        if (trace == null) {
            throw new IllegalStateException("no trace is being kept: call startTrace() first");
        }
        return List.copyOf(trace);
    }

    Operation begin(Request request) {
        Operation operation = new Operation(
                ++count,
                request.kind(),
                request.path(),
                request.target(),
                request.offset(),
                request.length(),
                null,
                findCaller());
        last = operation;
        if (trace != null) {
            trace.add(operation);
        }
        return operation;
    }

    void crashed(Kind kind) {
        if (trace != null) {
            trace.add(new Operation(count, kind, "", null, 0, 0, null, null));
        }
    }

    Operation shortened(Operation write, long length) {
        return amend(write, length, null);
    }

    void failed(Operation operation, IOException failure) {
        String reason = failure instanceof FileSystemException onPath ? onPath.getReason() : failure.getMessage();
        amend(
                operation,
                operation.length(),
                Objects.requireNonNullElse(reason, failure.getClass().getSimpleName()));
    }

    private Operation amend(Operation old, long length, @Nullable String error) {
        Operation amended = new Operation(
                old.number(), old.kind(), old.path(), old.target(), old.offset(), length, error, old.caller());
        last = amended;
        if (trace != null) {
            trace.set(trace.size() - 1, amended);
        }
        return amended;
    }

    private @Nullable StackTraceElement findCaller() {
        List<String> skipped = skippedCallers;
        if (skipped == null) {
            return null;
        }
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> skipped.stream().noneMatch(frame.getClassName()::startsWith))
                        .findFirst())
                .map(StackWalker.StackFrame::toStackTraceElement)
                .orElse(null);
    }
}
