package dev.miniwal.database.internal.ddl;

import static dev.miniwal.database.internal.SqlState.DUPLICATE_COLUMN;
import static dev.miniwal.database.internal.SqlState.INVALID_TABLE_DEFINITION;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.TOO_MANY_COLUMNS;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_COLUMN;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.bind.Binder;
import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.bind.Scope;
import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Sequence;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.Title;
import dev.miniwal.database.internal.plan.Plan.ResultColumn;
import dev.miniwal.database.internal.syntax.Ddl.ColumnClause;
import dev.miniwal.database.internal.syntax.Ddl.IdentityClause;
import dev.miniwal.database.internal.syntax.Ddl.SequenceOptions;
import dev.miniwal.database.internal.syntax.Ddl.Written;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Quoted;
import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes columns: their types, their defaults, and the sequences of serials and identities. */
final class Columns {
    private static final int MAX_COLUMNS = 1600;
    private static final Map<String, Type> SERIALS = Map.of(
            "smallserial",
            Type.SMALLINT,
            "serial2",
            Type.SMALLINT,
            "serial",
            Type.INTEGER,
            "serial4",
            Type.INTEGER,
            "bigserial",
            Type.BIGINT,
            "serial8",
            Type.BIGINT);

    private final Definer definer;

    Columns(Definer definer) {
        this.definer = definer;
    }

    static boolean isSerial(ColumnClause clause) {
        return SERIALS.containsKey(clause.type().name().text())
                && clause.type().modifiers().isEmpty()
                && !clause.type().array();
    }

    /** A serial or an identity still lacks its sequence. */
    Attribute attribute(ColumnClause clause) {
        boolean serial = isSerial(clause);
        Type type = serial
                ? requireNonNull(SERIALS.get(clause.type().name().text()))
                : storable(definer.binding().lookup().type(clause.type()));
        Attribute column = Attribute.of(clause.name().text(), type)
                .withNotNull(clause.notNull() || serial || clause.identity() != null);
        if (serial && (clause.defaultValue() != null || clause.identity() != null)) {
            throw SYNTAX_ERROR.error(
                    "serial column " + quote(column.name()) + " has a default already",
                    clause.name().position());
        }
        return withDefault(column, clause.defaultValue());
    }

    static Type storable(Type type) {
        Base base = (type.isArray() ? type.element() : type).base();
        if (base.category() == 'P') {
            throw INVALID_TABLE_DEFINITION.error("a column cannot have the pseudo-type " + type);
        } else if (base.isObjectName() || (type.isArray() && type.base() != Base.ARRAY)) {
            throw unsupported("a column of type " + type);
        }
        return type;
    }

    Attribute withDefault(Attribute column, @Nullable Written<Expression> value) {
        if (value == null || (value.tree() instanceof Quoted literal && literal.text() == null)) {
            return column.withDefault(null, Attribute.Identity.NONE);
        }
        Binding binding = definer.binding();
        try {
            binding.typing()
                    .assign(
                            new Binder(binding, Scope.empty(), "DEFAULT").bind(value.tree()),
                            column,
                            value.tree().position());
        } catch (SqlException e) {
            throw UNDEFINED_COLUMN.is(e)
                    ? unsupported("a column in a DEFAULT")
                            .withPosition(value.tree().position())
                    : e;
        }
        return column.withDefault(binding.lookup().store(value.sql()), Attribute.Identity.NONE);
    }

    static void checkNames(List<Attribute> columns) {
        if (columns.size() > MAX_COLUMNS) {
            throw TOO_MANY_COLUMNS.error("tables can have at most " + MAX_COLUMNS + " columns");
        }
        Set<String> names = new HashSet<>();
        for (Attribute column : columns) {
            if (!column.isDropped() && !names.add(column.name())) {
                throw DUPLICATE_COLUMN.error("column " + quote(column.name()) + " specified more than once");
            }
        }
    }

    /** Makes a sequence with a file of its own, and returns the column with that for its default. Null means a serial. */
    Attribute withSequence(Table table, int number, Attribute column, @Nullable IdentityClause identity) {
        SequenceOptions options = identity == null ? SequenceOptions.NONE : identity.options();
        int schema = table.title().schema();
        if (options.name() != null) {
            definer.claim(schema, options.name().text(), ObjectKind.SEQUENCE, false);
        }
        String name = options.name() != null
                ? options.name().text()
                : definer.claimMemberName(table, List.of(column.name()), "seq");
        SequenceCommands sequences = new SequenceCommands(definer);
        Sequence sequence = new Sequence(
                new Title(definer.writer.newOid(), schema, name),
                sequences.steps(column.type(), null, options),
                table.oid(),
                number,
                false);
        definer.writer.put(sequence);
        return column.withDefault(
                StoredSql.nextValueOf(sequence.title()),
                identity == null
                        ? Attribute.Identity.NONE
                        : identity.always() ? Attribute.Identity.ALWAYS : Attribute.Identity.BY_DEFAULT);
    }

    /** The columns of a query, under the names that a statement gives the first of them. */
    static List<Attribute> of(List<ResultColumn> results, List<Name> names) {
        if (names.size() > results.size()) {
            throw SYNTAX_ERROR.error(
                    "more column names than columns were specified",
                    names.get(0).position());
        }
        List<Attribute> columns = IntStream.range(0, results.size())
                .mapToObj(i -> Attribute.of(
                        i < names.size() ? names.get(i).text() : results.get(i).name(),
                        results.get(i).type()))
                .toList();
        checkNames(columns);
        return columns;
    }
}
