package dev.miniwal.database.internal.catalog;

import static dev.miniwal.database.internal.SqlState.NUMERIC_VALUE_OUT_OF_RANGE;
import static dev.miniwal.database.internal.SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
import static dev.miniwal.database.internal.SqlState.SEQUENCE_GENERATOR_LIMIT_EXCEEDED;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_TABLE;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.field.FieldReader;
import dev.miniwal.database.internal.field.FieldWriter;
import dev.miniwal.database.internal.type.ObjectName;
import dev.miniwal.storage.spi.StoredTable;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One session's use of sequences, which no rollback undoes.
 *
 * <p>Storage only counts the values that have been given out, and logs that count ahead. The value itself is so many
 * steps from an origin: the start, or wherever {@code setval} last put it.
 */
public final class Sequences {
    /** Where a sequence stands. If it is not called, that value is still to be given out. */
    public record State(long value, boolean called) {}

    private record Origin(State state, long count) {}

    private final Catalog catalog;
    private final Map<Integer, Long> current = new HashMap<>();
    private @Nullable Long last;
    private boolean moved;

    public Sequences(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Locks a sequence. */
    public Sequence open(ObjectName name) {
        Definition found = catalog.lock((int) name.oid(), LockMode.ACCESS_SHARE);
        if (found instanceof Sequence sequence) {
            return sequence;
        }
        throw found == null
                ? UNDEFINED_TABLE.error("relation " + name.name() + " does not exist")
                : WRONG_OBJECT_TYPE.error(quote(found.name()) + " is not a sequence");
    }

    public long next(Sequence sequence) {
        StoredTable file = catalog.open(sequence.holder());
        long count;
        Origin origin;
        do {
            count = file.nextValue(counterOf(sequence));
            origin = originOf(sequence, file);
        } while (count <= origin.count); // A setval came in between.
        moved = true;
        Sequence.Steps steps = sequence.steps();
        long taken = count - origin.count - (origin.state.called ? 0 : 1);
        long within = stepsToEnd(steps, origin.state.value);
        if (taken > within && !steps.cycle()) {
            throw SEQUENCE_GENERATOR_LIMIT_EXCEEDED.error("nextval: reached "
                    + (steps.increment() > 0 ? "maximum" : "minimum") + " value of sequence " + quote(sequence.name())
                    + " (" + (steps.increment() > 0 ? steps.max() : steps.min()) + ")");
        }
        long value = after(steps, origin.state.value, taken);
        current.put(sequence.oid(), value);
        last = value;
        return value;
    }

    /** Past the end it starts again, or else stays at the last value. */
    private static long after(Sequence.Steps steps, long from, long taken) {
        long within = stepsToEnd(steps, from);
        if (taken <= within || !steps.cycle()) {
            return from + Math.min(taken, within) * steps.increment();
        }
        long first = steps.increment() > 0 ? steps.min() : steps.max();
        return first + (taken - within - 1) % (stepsToEnd(steps, first) + 1) * steps.increment();
    }

    private static long stepsToEnd(Sequence.Steps steps, long from) {
        long distance = steps.increment() > 0 ? steps.max() - from : from - steps.min();
        long count = Long.divideUnsigned(distance, Math.abs(steps.increment()));
        return count < 0 || count == Long.MAX_VALUE ? Long.MAX_VALUE - 1 : count;
    }

    public State state(Sequence sequence) {
        StoredTable file = catalog.open(sequence.holder());
        Origin origin = originOf(sequence, file);
        long given = file.latestValue(counterOf(sequence)) - origin.count;
        return given == 0
                ? origin.state
                : new State(after(sequence.steps(), origin.state.value, given - (origin.state.called ? 0 : 1)), true);
    }

    public void set(Sequence sequence, State state) {
        Sequence.Steps steps = sequence.steps();
        if (state.value < steps.min() || state.value > steps.max()) {
            throw NUMERIC_VALUE_OUT_OF_RANGE.error("setval: value " + state.value + " is out of bounds for sequence "
                    + quote(sequence.name()) + " (" + steps.min() + ".." + steps.max() + ")");
        }
        StoredTable file = catalog.open(sequence.holder());
        FieldWriter origin = new FieldWriter();
        origin.putLong(state.value);
        origin.putBoolean(state.called);
        origin.putLong(file.latestValue(counterOf(sequence)));
        file.setOrigin(counterOf(sequence), origin.toArray());
        moved = true;
    }

    /** What {@code setval} does besides. */
    public void setCurrent(Sequence sequence, long value) {
        current.put(sequence.oid(), value);
    }

    private static Origin originOf(Sequence sequence, StoredTable file) {
        byte[] stored = file.origin(counterOf(sequence));
        if (stored.length == 0) {
            return new Origin(new State(sequence.steps().start(), false), 0);
        }
        FieldReader in = new FieldReader(stored);
        return new Origin(new State(in.getLong(), in.getBoolean()), in.getLong());
    }

    private static int counterOf(Sequence sequence) {
        return sequence.inTable() ? sequence.column() : 0;
    }

    public long current(Sequence sequence) {
        return defined(current.get(sequence.oid()), "currval of sequence " + quote(sequence.name()));
    }

    public long last() {
        return defined(last, "lastval");
    }

    private static long defined(@Nullable Long value, String what) {
        if (value == null) {
            throw OBJECT_NOT_IN_PREREQUISITE_STATE.error(what + " is not yet defined in this session");
        }
        return value;
    }

    public void discard() {
        current.clear();
        last = null;
    }

    /** Whether a sequence has moved since this was last asked. */
    public boolean takeMoved() {
        boolean was = moved;
        moved = false;
        return was;
    }
}
