package dev.miniwal.database.internal.catalog;

import static dev.miniwal.database.internal.SqlState.DUPLICATE_COLUMN;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_COLUMN;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table, with all that shares its row of the catalog.
 *
 * @param indexes in the order that they were made in. With no primary key among them, rows get a hidden one
 * @param serials the sequences that count in the table's own file
 */
public record Table(
        Title title, List<Attribute> columns, List<Index> indexes, List<Constraint> constraints, List<Sequence> serials)
        implements Definition {
    /** Returns -1 if there is no such column. */
    public int indexOf(String column) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equals(column)) {
                return i;
            }
        }
        return -1;
    }

    public int require(Name column) {
        int number = indexOf(column.text());
        if (number < 0) {
            throw UNDEFINED_COLUMN.error(
                    "column " + quote(column.text()) + " of relation " + quote(name()) + " does not exist",
                    column.position());
        }
        return number;
    }

    /** The numbers of the named columns, each of which may be named once. */
    public List<Integer> require(List<Name> names) {
        Set<Integer> numbers = new LinkedHashSet<>();
        for (Name name : names) {
            if (!numbers.add(require(name))) {
                throw DUPLICATE_COLUMN.error(
                        "column " + quote(name.text()) + " specified more than once", name.position());
            }
        }
        return List.copyOf(numbers);
    }

    /** The numbers of the columns that are not dropped. */
    public List<Integer> liveColumns() {
        return IntStream.range(0, columns.size())
                .filter(i -> !columns.get(i).isDropped())
                .boxed()
                .toList();
    }

    public Optional<Index> primaryKey() {
        return indexes.stream().filter(Index::isPrimary).findAny();
    }

    public List<Check> checks() {
        return constraints.stream()
                .filter(Check.class::isInstance)
                .map(Check.class::cast)
                .toList();
    }

    public List<ForeignKey> foreignKeys() {
        return constraints.stream()
                .filter(ForeignKey.class::isInstance)
                .map(ForeignKey.class::cast)
                .toList();
    }

    public Optional<Constraint> constraint(String name) {
        return constraints.stream()
                .filter(known -> known.title().name().equals(name))
                .findAny();
    }

    /** The index of a primary key or unique constraint. */
    public Optional<Index> keyConstraint(String name) {
        return indexes.stream()
                .filter(index -> index.constraint() != null && index.name().equals(name))
                .findAny();
    }

    /** Its defaults, checks and the expressions of its indexes. */
    public Stream<StoredSql> expressions() {
        return Stream.of(
                        columns.stream().map(Attribute::defaultValue).filter(Objects::nonNull),
                        checks().stream().map(Check::condition),
                        indexes.stream().flatMap(Index::expressions))
                .flatMap(some -> some);
    }

    @Override
    public Set<Integer> needs() {
        Set<Integer> needed = new TreeSet<>();
        expressions().forEach(sql -> needed.addAll(sql.objects().values()));
        foreignKeys().forEach(key -> needed.addAll(List.of(key.parent(), key.parentIndex())));
        columns.stream()
                .filter(column -> !column.isDropped())
                .map(column -> enumOf(column.type()))
                .filter(oid -> oid != 0)
                .forEach(needed::add);
        return needed;
    }

    /** The oid of an enum type, or of the one that an array holds, or else 0. */
    public static int enumOf(Type type) {
        return type.isArray() ? enumOf(type.element()) : type.base() == Base.ENUM ? type.oid() : 0;
    }

    /** With a column replaced, or added at the end. */
    public Table withColumn(int number, Attribute column) {
        List<Attribute> changed = new ArrayList<>(columns);
        if (number == columns.size()) {
            changed.add(column);
        } else {
            changed.set(number, column);
        }
        return new Table(title, changed, indexes, constraints, serials);
    }

    /** With an index or a serial added, or in the place of the one with its oid. */
    public Table with(Definition member) {
        return member instanceof Index index
                ? new Table(title, columns, put(indexes, index, Index::oid), constraints, serials)
                : new Table(title, columns, indexes, constraints, put(serials, (Sequence) member, Sequence::oid));
    }

    public Table with(Constraint constraint) {
        return new Table(
                title,
                columns,
                indexes,
                put(constraints, constraint, known -> known.title().oid()),
                serials);
    }

    private static <T> List<T> put(List<T> members, T member, ToIntFunction<T> oid) {
        List<T> changed = new ArrayList<>(members);
        changed.replaceAll(known -> oid.applyAsInt(known) == oid.applyAsInt(member) ? member : known);
        if (!changed.contains(member)) {
            changed.add(member);
        }
        return changed;
    }

    /** Without the index, constraint or serial that has the oid. */
    public Table without(int oid) {
        return new Table(
                title,
                columns,
                indexes.stream().filter(index -> index.oid() != oid).toList(),
                constraints.stream()
                        .filter(constraint -> constraint.title().oid() != oid)
                        .toList(),
                serials.stream().filter(serial -> serial.oid() != oid).toList());
    }

    /** Its members follow it to another schema. */
    @Override
    public Table withTitle(Title other) {
        int schema = other.schema();
        return new Table(
                other,
                columns,
                indexes.stream()
                        .map(index -> index.withTitle(index.title().withSchema(schema)))
                        .toList(),
                constraints.stream()
                        .map(known -> known.with(known.title().withSchema(schema), known.valid()))
                        .toList(),
                serials.stream()
                        .map(serial -> serial.withTitle(serial.title().withSchema(schema)))
                        .toList());
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.TABLE;
    }
}
