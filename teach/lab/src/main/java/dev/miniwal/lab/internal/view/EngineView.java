package dev.miniwal.lab.internal.view;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.Lsn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What the database is doing.
 *
 * @param notes why it panicked, or where its threads are held
 * @param held the injection points at which a thread is held
 * @param marks the positions that it keeps in memory, and so has only while it runs
 * @param slots where each replication slot keeps the log from
 */
public record EngineView(
        State state, List<String> notes, List<String> held, Map<String, Long> marks, Map<String, Long> slots) {

    public enum State {
        NOT_STARTED,
        RUNNING,
        REPLAYING,
        STOPPED,
        KILLED,
        POWER_CUT,
        PANICKED,
        CANNOT_START
    }

    static EngineView down(State state, List<String> notes) {
        return new EngineView(state, notes, List.of(), Map.of(), Map.of());
    }

    boolean isUp() {
        return state == State.RUNNING || state == State.REPLAYING;
    }

    /** Asks only what takes no lock of the scheduler's and no disk operation, as either would change the run. */
    static EngineView of(Engine engine) {
        List<String> held = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (InjectionPoint point : InjectionPoint.values()) {
            if (engine.injectionPoints().waiting(point) > 0) {
                held.add(point.toString());
                notes.add("A thread is held at " + point + ": "
                        + point.description().replaceFirst(";.*", "") + ".");
            }
        }
        Map<String, Long> marks = new LinkedHashMap<>();
        if (engine.isInRecovery()) {
            engine.replayLsn().map(Lsn::value).ifPresent(lsn -> marks.put("replay", lsn));
            return new EngineView(State.REPLAYING, notes, held, marks, Map.of());
        }
        if (engine.settings().get(EngineSettings.FSYNC)) {
            marks.put("flush", engine.flushLsn().value());
        } else {
            notes.add("With fsync off, the log is written and never flushed.");
        }
        marks.put("write", engine.writeLsn().value());
        marks.put("insert", engine.insertLsn().value());
        long segmentSize = engine.control().segmentSize();
        marks.put("frontier", (engine.segments().frontier().segment() + 1) * segmentSize);
        Map<String, Long> slots = new LinkedHashMap<>();
        engine.slots().list().forEach(slot -> slot.restartLsn().ifPresent(lsn -> slots.put(slot.name(), lsn.value())));
        return new EngineView(State.RUNNING, notes, held, marks, slots);
    }
}
