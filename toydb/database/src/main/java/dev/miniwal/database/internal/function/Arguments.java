package dev.miniwal.database.internal.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.engine.Engine;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.Lsn;
import java.math.BigDecimal;

/** The values of one call, already cast to the routine's input types. */
public final class Arguments {
    private final Object[] values;
    private final Context context;

    Arguments(Object[] values, Context context) {
        this.values = values;
        this.context = context;
    }

    Context context() {
        return context;
    }

    Engine engine() {
        return context.engine();
    }

    long count(Counter counter) {
        return engine().count(counter);
    }

    double millis(Counter nanos) {
        return Math.rint((double) count(nanos) / 1e3) / 1e3;
    }

    boolean isNull(int index) {
        return values[index] == null;
    }

    Object get(int index) {
        return values[index];
    }

    boolean truth(int index) {
        return (Boolean) values[index];
    }

    long integer(int index) {
        return (Long) values[index];
    }

    double real(int index) {
        return (Double) values[index];
    }

    BigDecimal numeric(int index) {
        return (BigDecimal) values[index];
    }

    String text(int index) {
        return (String) values[index];
    }

    /** A {@code bytea}, or the UTF-8 of a {@code text}. */
    byte[] bytes(int index) {
        return values[index] instanceof String text ? text.getBytes(UTF_8) : (byte[]) values[index];
    }

    Lsn lsn(int index) {
        return new Lsn(integer(index));
    }
}
