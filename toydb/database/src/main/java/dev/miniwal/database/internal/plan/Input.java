package dev.miniwal.database.internal.plan;

import static dev.miniwal.database.internal.SqlState.INVALID_COLUMN_REFERENCE;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scope;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.Source;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What a statement reads: nothing, a function, a view or a table. */
interface Input {
    Scope scope();

    /** Its rows may carry more than the columns in scope. */
    default int width() {
        return scope().size();
    }

    /** The columns whose order the rows come in, and which tell them apart. Empty if there are none. */
    default List<Scalar> key() {
        return List.of();
    }

    /** Prepares to read rows. Those that cannot meet the condition may be left out. */
    Function<Execution, Rows> reader(Scalar condition);

    /** Names columns by a FROM clause's aliases, as far as it has any. */
    static Scope scopeOf(Source source, List<Column> columns) {
        String table = source.alias() != null ? source.alias() : source.name().text();
        List<Name> aliases = source.columnAliases();
        if (aliases.size() > columns.size()) {
            throw INVALID_COLUMN_REFERENCE.error(
                    quote(table) + " has " + columns.size() + " columns but " + aliases.size() + " are named");
        }
        List<Scope.Variable> variables = new ArrayList<>();
        for (Column column : columns) {
            String name = variables.size() < aliases.size()
                    ? aliases.get(variables.size()).text()
                    : column.name();
            variables.add(new Scope.Variable(table, name, new Type(column.type(), column.modifier())));
        }
        return new Scope(variables);
    }
}
