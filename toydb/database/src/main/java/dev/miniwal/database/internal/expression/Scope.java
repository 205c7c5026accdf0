package dev.miniwal.database.internal.expression;

import static dev.miniwal.database.internal.SqlState.AMBIGUOUS_COLUMN;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_COLUMN;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_TABLE;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.syntax.Expression.Reference;
import dev.miniwal.database.internal.type.Type;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that an expression may name, in the order that they have in its rows. */
public record Scope(List<Variable> variables) {
    public static final Scope EMPTY = new Scope(List.of());

    public record Variable(String table, String name, Type type) {}

    public Scope plus(Scope more) {
        return new Scope(
                Stream.concat(variables.stream(), more.variables.stream()).toList());
    }

    public int size() {
        return variables.size();
    }

    public boolean has(String column) {
        return variables.stream().anyMatch(variable -> variable.name.equals(column));
    }

    public Field field(int index) {
        return new Field(variables.get(index).type, index);
    }

    Field resolve(Reference reference) {
        String table = reference.table();
        int found = -1;
        for (int i = 0; i < variables.size(); i++) {
            Variable variable = variables.get(i);
            if (variable.name.equals(reference.column()) && (table == null || variable.table.equals(table))) {
                if (found >= 0) {
                    throw AMBIGUOUS_COLUMN.error(
                            "column reference " + quote(variable.name) + " is ambiguous", reference.position());
                }
                found = i;
            }
        }
        if (found < 0) {
            checkTable(table, reference.position());
            if (variables.stream().anyMatch(variable -> variable.table.equals(reference.column()))) {
                throw unsupported("a whole row as a value").withPosition(reference.position());
            } else if (!variables.isEmpty() && reference.column().matches("ctid|tableoid|[xc]m(in|ax)")) {
                throw unsupported("system column " + reference.column()).withPosition(reference.position());
            }
            String name = table == null ? quote(reference.column()) : table + "." + reference.column();
            throw UNDEFINED_COLUMN.error("column " + name + " does not exist", reference.position());
        }
        return field(found);
    }

    public void checkTable(@Nullable String table, int position) {
        if (table != null && variables.stream().noneMatch(variable -> variable.table.equals(table))) {
            throw UNDEFINED_TABLE.error("missing FROM-clause entry for table " + quote(table), position);
        }
    }
}
