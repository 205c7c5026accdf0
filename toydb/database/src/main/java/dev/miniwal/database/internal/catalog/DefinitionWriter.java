package dev.miniwal.database.internal.catalog;

import dev.miniwal.database.internal.field.FieldWriter;
import dev.miniwal.database.internal.type.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes format 2 of a definition: 2, a letter for its kind, and its fields in the order of its record. A list begins
 * with its length, and what may be null with a flag.
 */
final class DefinitionWriter {
    static final int FORMAT = 2;

    private final FieldWriter out = new FieldWriter();

    private DefinitionWriter(char kind) {
        out.putVarying(FORMAT);
        out.putByte(kind);
    }

    /** The row that names an index's file. The index itself is defined with its table. */
    static byte[] indexFile(int oid) {
        DefinitionWriter writer = new DefinitionWriter('i');
        writer.out.putVarying(oid);
        return writer.out.toArray();
    }

    /** The schema {@code public} exists without a row, so it takes one to say that it is dropped. */
    static byte[] noPublicSchema() {
        return new DefinitionWriter('-').out.toArray();
    }

    static byte[] encode(Definition definition) {
        DefinitionWriter writer = new DefinitionWriter(
                switch (definition.kind()) {
                    case TABLE -> 'r';
                    case SEQUENCE -> 'S';
                    case VIEW -> 'v';
                    case TYPE -> 'e';
                    case SCHEMA -> 'n';
                    case INDEX -> throw new IllegalArgumentException("an index is stored with its table");
                });
        writer.write(definition);
        return writer.out.toArray();
    }

    private void write(Definition definition) {
        title(definition.title());
        if (definition instanceof Table table) {
            out.putList(table.columns(), this::column);
            out.putList(table.indexes(), this::index);
            out.putList(table.constraints(), this::constraint);
            out.putList(table.serials(), this::write);
        } else if (definition instanceof Sequence sequence) {
            Sequence.Steps steps = sequence.steps();
            type(steps.type());
            LongStream.of(steps.start(), steps.increment(), steps.min(), steps.max(), steps.cache())
                    .forEach(out::putLong);
            out.putBoolean(steps.cycle());
            out.putVarying(sequence.table());
            out.putVarying(sequence.column());
            out.putBoolean(sequence.inTable());
        } else if (definition instanceof View view) {
            out.putList(view.columns(), this::column);
            sql(view.query());
        } else if (definition instanceof EnumType type) {
            out.putVarying(type.arrayOid());
            out.putList(type.labels(), label -> {
                out.putText(label.text());
                out.putLong(Double.doubleToLongBits(label.rank()));
            });
        }
    }

    private void title(Title title) {
        out.putVarying(title.oid());
        out.putVarying(title.schema());
        out.putText(title.name());
        out.putText(title.comment());
    }

    /** An enum, or an array of one, is a 0, the two oids, and which it is. */
    private void type(Type type) {
        if (Table.enumOf(type) == 0) {
            out.putVarying(type.oid());
            out.putVarying(type.modifier());
        } else {
            out.putVarying(0);
            out.putVarying(Table.enumOf(type));
            out.putVarying((type.isArray() ? type : type.array()).oid());
            out.putBoolean(type.isArray());
        }
    }

    private void column(Attribute column) {
        out.putText(column.name());
        type(column.type());
        out.putBoolean(column.notNull());
        optional(column.defaultValue(), this::sql);
        constant(column.identity(), Attribute.Identity.values());
        optional(column.missing(), out::putText);
        out.putText(column.comment());
    }

    private void index(Index index) {
        title(index.title());
        constant(index.role(), Index.Role.values());
        optional(index.constraint(), this::title);
        out.putList(index.keys(), key -> {
            out.putVarying(key.column());
            optional(key.expression(), this::sql);
            out.putBoolean(key.descending());
            out.putBoolean(key.nullsFirst());
        });
        numbers(index.included());
        out.putBoolean(index.nullsDistinct());
        optional(index.condition(), this::sql);
    }

    private void constraint(Constraint constraint) {
        title(constraint.title());
        out.putBoolean(constraint instanceof Check);
        if (constraint instanceof Check check) {
            sql(check.condition());
        } else if (constraint instanceof ForeignKey key) {
            numbers(key.columns());
            out.putVarying(key.parent());
            numbers(key.parentColumns());
            out.putVarying(key.parentIndex());
            out.putBoolean(key.matchFull());
            constant(key.onDelete(), ForeignKey.Rule.values());
            constant(key.onUpdate(), ForeignKey.Rule.values());
            out.putBoolean(key.deferrable());
            out.putBoolean(key.deferred());
        }
        out.putBoolean(constraint.valid());
    }

    private void sql(StoredSql sql) {
        out.putText(sql.sql());
        map(sql.objects(), out::putText, oid -> out.putVarying(oid));
        map(
                sql.columns(),
                oid -> out.putVarying(oid),
                names -> map(names, number -> out.putVarying(number), out::putText));
        map(sql.style(), out::putText, out::putText);
    }

    /** In the order of its keys, so that a seed repeats the log byte for byte. */
    private <K extends Comparable<K>, V> void map(Map<K, V> map, Consumer<K> key, Consumer<V> value) {
        out.putList(new TreeMap<>(map).entrySet(), entry -> {
            key.accept(entry.getKey());
            value.accept(entry.getValue());
        });
    }

    private void numbers(List<Integer> numbers) {
        out.putList(numbers, number -> out.putVarying(number));
    }

    private <E> void constant(E constant, E[] all) {
        out.putByte(List.of(all).indexOf(constant));
    }

    private <T> void optional(@Nullable T value, Consumer<T> field) {
        out.putBoolean(value != null);
        if (value != null) {
            field.accept(value);
        }
    }
}
