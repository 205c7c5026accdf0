package dev.miniwal.database.internal.catalog;

import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.field.FieldReader;
import dev.miniwal.database.internal.type.Enumeration;
import dev.miniwal.database.internal.type.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link DefinitionWriter} wrote, after the format and the kind. */
final class DefinitionReader {
    private final FieldReader in;
    private final BiFunction<Integer, Integer, Enumeration> enumerations;

    DefinitionReader(FieldReader in, BiFunction<Integer, Integer, Enumeration> enumerations) {
        this.in = in;
        this.enumerations = enumerations;
    }

    Definition read(int kind) {
        Title title = title();
        return switch (kind) {
            case 'r' ->
                new Table(
                        title,
                        in.getList(this::column),
                        in.getList(() -> index(title.oid())),
                        in.getList(() -> constraint(title.oid())),
                        in.getList(() -> sequence(title())));
            case 'S' -> sequence(title);
            case 'v' -> new View(title, in.getList(this::column), sql());
            case 'e' ->
                new EnumType(
                        title,
                        in.getVaryingInt(),
                        in.getList(() -> new Enumeration.Label(in.getText(), Double.longBitsToDouble(in.getLong()))));
            case 'n' -> new Schema(title);
            default -> throw unsupported("the kind of definition that " + quote(title.name()) + " has");
        };
    }

    private Title title() {
        return new Title(in.getVaryingInt(), in.getVaryingInt(), in.getText(), in.getText());
    }

    private Sequence sequence(Title title) {
        Sequence.Steps steps = new Sequence.Steps(
                type(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getBoolean());
        return new Sequence(title, steps, in.getVaryingInt(), in.getVaryingInt(), in.getBoolean());
    }

    private Type type() {
        int oid = in.getVaryingInt();
        if (oid != 0) {
            return requireNonNull(Type.builtIn(oid)).withModifier(in.getVaryingInt());
        }
        Type type = Type.of(enumerations.apply(in.getVaryingInt(), in.getVaryingInt()));
        return in.getBoolean() ? type.array() : type;
    }

    private Attribute column() {
        return new Attribute(
                in.getText(),
                type(),
                in.getBoolean(),
                optional(this::sql),
                List.of(Attribute.Identity.values()).get(in.getByte()),
                optional(in::getText),
                in.getText());
    }

    private Index index(int table) {
        return new Index(
                title(),
                table,
                List.of(Index.Role.values()).get(in.getByte()),
                optional(this::title),
                in.getList(
                        () -> new Index.Key(in.getVaryingInt(), optional(this::sql), in.getBoolean(), in.getBoolean())),
                in.getList(in::getVaryingInt),
                in.getBoolean(),
                optional(this::sql));
    }

    private Constraint constraint(int table) {
        Title title = title();
        return in.getBoolean()
                ? new Check(title, sql(), in.getBoolean())
                : new ForeignKey(
                        title,
                        table,
                        in.getList(in::getVaryingInt),
                        in.getVaryingInt(),
                        in.getList(in::getVaryingInt),
                        in.getVaryingInt(),
                        in.getBoolean(),
                        List.of(ForeignKey.Rule.values()).get(in.getByte()),
                        List.of(ForeignKey.Rule.values()).get(in.getByte()),
                        in.getBoolean(),
                        in.getBoolean(),
                        in.getBoolean());
    }

    private StoredSql sql() {
        return new StoredSql(
                in.getText(),
                map(in::getText, in::getVaryingInt),
                map(in::getVaryingInt, () -> map(in::getVaryingInt, in::getText)),
                map(in::getText, in::getText));
    }

    private <K extends Comparable<K>, V> Map<K, V> map(Supplier<K> key, Supplier<V> value) {
        Map<K, V> map = new TreeMap<>();
        in.getList(() -> Map.entry(key.get(), value.get())).forEach(entry -> map.put(entry.getKey(), entry.getValue()));
        return map;
    }

    private <T> @Nullable T optional(Supplier<T> field) {
        return in.getBoolean() ? field.get() : null;
    }
}
