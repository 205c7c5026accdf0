package dev.miniwal.homework.internal;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.spi.CrashState;
import dev.miniwal.simdisk.spi.Gate;
import dev.miniwal.testkit.spi.explain.Cut;
import dev.miniwal.testkit.spi.explain.Explanation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notes each operation of a disk, and keeps a copy of the disk after each change. The store is never told of a cut:
 * the copies lose their power later.
 */
final class Tape implements Gate {
    /**
     * The disk between two changes.
     *
     * @param operations how many had been done
     * @param history as it was when the next change came, which is when most was owed
     * @param idle whether the store was at some time in no call meanwhile
     */
    record Still(SimDisk disk, int operations, History history, boolean idle) {}

    private final SimDisk disk;
    private final Student student;
    private final List<Operation> operations = new ArrayList<>();
    private final Map<Long, Throwable> callers = new HashMap<>();
    private final List<Still> stills = new ArrayList<>();
    private final boolean keepsStills;
    private History history;
    private Still latest;
    private boolean idle;

    Tape(SimDisk disk, Student student, History history, boolean keepsStills) {
        this.disk = disk;
        this.student = student;
        this.history = history;
        this.keepsStills = keepsStills;
        this.latest = new Still(disk.fork(), 0, history, false);
    }

    /** A tape for the next life of the disk, which can still explain the loss of what this life left unsynced. */
    synchronized Tape resume(Still still, SimDisk next) {
        Tape tape = new Tape(next, student, still.history(), true);
        tape.operations.addAll(operations.subList(0, still.operations()));
        tape.callers.putAll(callers);
        tape.latest = new Still(next.fork(), still.operations(), still.history(), false);
        return tape;
    }

    SimDisk disk() {
        return disk;
    }

    @Override
    public void enter() {}

    @Override
    public synchronized void leave(@Nullable Operation done) {
        if (done == null || done.error() != null) {
            return;
        }
        operations.add(done);
        if (keepsStills && done.kind().isChange()) {
            callers.put(done.number(), new Throwable());
            stills.add(closeLatest());
            latest = new Still(disk.fork(), operations.size(), history, false);
            idle = false;
        }
    }

    private Still closeLatest() {
        return new Still(latest.disk(), latest.operations(), history, idle);
    }

    synchronized void markIdle() {
        idle = true;
    }

    synchronized History history() {
        return history;
    }

    synchronized History update(UnaryOperator<History> change) {
        history = change.apply(history);
        return history;
    }

    synchronized List<Still> stills() {
        return Stream.concat(stills.stream(), Stream.of(closeLatest())).toList();
    }

    synchronized int length() {
        return operations.size();
    }

    synchronized List<Operation> since(int start) {
        return List.copyOf(operations.subList(start, operations.size()));
    }

    synchronized Optional<Operation> lastChange(Still still) {
        return still.operations() == 0 ? Optional.empty() : Optional.of(operations.get(still.operations() - 1));
    }

    /** Such as {@code after #7, write /store/log 40 bytes at 0}, with the line that asked for it. */
    String when(Still still) {
        return lastChange(still)
                .map(last -> "after #" + last.number() + ", " + last.describe() + ",\n  in " + placeOf(last) + ".")
                .orElse("before the store had changed anything.");
    }

    /** What a cut undid, who had issued it, and which sync it needed. */
    synchronized List<String> explain(Still still, CrashState state) {
        return Explanation.of(new Cut(operations.subList(0, still.operations()), state.losses()), this::placeOf);
    }

    synchronized String placeOf(Operation operation) {
        return Optional.ofNullable(callers.get(operation.number()))
                .flatMap(caller -> student.placeOf(caller.getStackTrace()))
                .orElse("code that is not yours");
    }
}
