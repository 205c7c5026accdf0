package dev.miniwal.recorder.internal.kernel;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A table of file descriptors. It has only those that came from an open, so no pipe or socket but the output. */
final class Descriptors {
    private final NavigableMap<Long, Slot> slots = new TreeMap<>();

    private record Slot(OpenFile file, boolean closesOnExec) {}

    Descriptors copy() {
        Descriptors copy = new Descriptors();
        copy.slots.putAll(slots);
        return copy;
    }

    @Nullable
    OpenFile get(long descriptor) {
        Slot slot = slots.get(descriptor);
        return slot == null ? null : slot.file();
    }

    void put(long descriptor, @Nullable OpenFile file, boolean closesOnExec) {
        slots.compute(descriptor, (number, old) -> file == null ? null : new Slot(file, closesOnExec));
    }

    void close(long first, long last) {
        range(first, last).clear();
    }

    void setClosesOnExec(long first, long last, boolean closes) {
        range(first, last).replaceAll((number, slot) -> new Slot(slot.file(), closes));
    }

    /** An exec also ends any sharing of the table. */
    Descriptors afterExec() {
        Descriptors left = copy();
        left.slots.values().removeIf(Slot::closesOnExec);
        return left;
    }

    List<OpenFile> files() {
        return slots.values().stream().map(Slot::file).toList();
    }

    private Map<Long, Slot> range(long first, long last) {
        return slots.subMap(first, true, Math.max(first, last), true);
    }
}
