package dev.miniwal.database.internal.write;

import static java.util.Objects.requireNonNullElse;

import dev.miniwal.database.internal.Memory;
import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.table.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The checks of foreign keys that one transaction has put off until its commit. */
public final class DeferredChecks {
    /** How things stood at a savepoint. */
    public record Mark(int count, @Nullable Boolean all, Map<Integer, Boolean> named) {}

    /** A check stays in the list when it is done, since a rollback to a savepoint may bring back what it found mended. */
    private final List<ForeignKeys.Event> events = new ArrayList<>();

    private final Memory.Share memory;
    private Mark modes = new Mark(0, null, Map.of());

    public DeferredChecks(Memory memory) {
        this.memory = memory.newShare();
    }

    boolean isDeferred(ForeignKey key) {
        return key.deferrable()
                && modes.named.getOrDefault(key.title().oid(), requireNonNullElse(modes.all, key.deferred()));
    }

    void add(ForeignKeys.Event event) {
        memory.hold(event.bytes(), "a deferred foreign key");
        events.add(event);
    }

    /** No oids means all constraints. */
    public void set(List<Integer> oids, boolean deferred) {
        Map<Integer, Boolean> named = new HashMap<>(oids.isEmpty() ? Map.of() : modes.named);
        oids.forEach(oid -> named.put(oid, deferred));
        modes = new Mark(0, oids.isEmpty() ? Boolean.valueOf(deferred) : modes.all, named);
    }

    public boolean isEmpty() {
        return events.isEmpty();
    }

    public boolean waitsFor(int table) {
        return events.stream()
                .anyMatch(event -> isDeferred(event.key())
                        && (event.key().table() == table || event.key().parent() == table));
    }

    /** Runs all at the commit, and before that those that are no longer deferred. */
    public void run(boolean atCommit, Tables tables, Execution run) {
        new ForeignKeys(tables, this, run)
                .checkNow(events.stream()
                        .filter(event -> atCommit || !isDeferred(event.key()))
                        .toList());
    }

    public Mark mark() {
        return new Mark(events.size(), modes.all, modes.named);
    }

    public void rollBackTo(Mark mark) {
        List<ForeignKeys.Event> later = events.subList(mark.count, events.size());
        later.forEach(event -> memory.tryHold(-event.bytes()));
        later.clear();
        modes = mark;
    }

    public void clear() {
        events.clear();
        memory.release();
        modes = new Mark(0, null, Map.of());
    }
}
