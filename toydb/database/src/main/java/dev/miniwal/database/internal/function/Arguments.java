package dev.miniwal.database.internal.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.database.internal.type.Interval;
import dev.miniwal.database.internal.type.Lists;
import dev.miniwal.database.internal.type.ObjectName;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.engine.Engine;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.Lsn;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one call, already cast to the routine's input types. */
public final class Arguments {
    private final Object[] values;
    private final Context context;

    private final List<Type> types;

    Arguments(Object[] values, List<Type> types, Context context) {
        this.types = types;
        this.values = values;
        this.context = context;
    }

    public Context context() {
        return context;
    }

    public Engine engine() {
        return context.engine();
    }

    public long count(Counter counter) {
        return context.counterResets().count(engine(), counter);
    }

    public double millis(Counter nanos) {
        return Math.rint((double) count(nanos) / 1e3) / 1e3;
    }

    public boolean isNull(int index) {
        return values[index] == null;
    }

    public Object get(int index) {
        return values[index];
    }

    public boolean truth(int index) {
        return (Boolean) values[index];
    }

    public long integer(int index) {
        return (Long) values[index];
    }

    public double real(int index) {
        return (Double) values[index];
    }

    public BigDecimal numeric(int index) {
        return (BigDecimal) values[index];
    }

    public String text(int index) {
        return (String) values[index];
    }

    /** A {@code bytea}, or the UTF-8 of a {@code text}. */
    public byte[] bytes(int index) {
        return values[index] instanceof String text ? text.getBytes(UTF_8) : (byte[]) values[index];
    }

    public Lsn lsn(int index) {
        return new Lsn(integer(index));
    }

    public int size() {
        return values.length;
    }

    /** The argument's own type, where the input takes several. */
    public Type type(int index) {
        return types.get(index);
    }

    public @Nullable Object orNull(int index) {
        return values[index];
    }

    /** Any value in its text form. */
    public String format(int index) {
        return TextForm.format(values[index], type(index), context.zone());
    }

    public Interval interval(int index) {
        return (Interval) values[index];
    }

    public List<@Nullable Object> list(int index) {
        return Lists.of(values[index]);
    }

    public ObjectName object(int index) {
        return (ObjectName) values[index];
    }
}
