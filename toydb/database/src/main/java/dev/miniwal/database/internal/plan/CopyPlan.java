package dev.miniwal.database.internal.plan;

import static dev.miniwal.database.internal.SqlState.BAD_COPY_FILE_FORMAT;
import static dev.miniwal.database.internal.SqlState.QUERY_CANCELED;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.syntax.Statement.CopyFormat;
import dev.miniwal.database.internal.syntax.Statement.CopyIn;
import dev.miniwal.database.internal.syntax.Statement.CopyOut;
import dev.miniwal.database.internal.table.Definition;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.database.sql.SqlType;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code COPY}, which runs with a stream instead of parameters. */
public abstract sealed class CopyPlan implements Plan {
    private CopyPlan() {}

    @Override
    public Outcome start(Execution run) {
        throw unsupported("COPY without a stream").withHint("Use PreparedStatement.copyIn or copyOut.");
    }

    private static Outcome copied(long rows) {
        return new Outcome("COPY", rows, Rows.NONE);
    }

    private static SqlException broken(IOException cause) {
        SqlException error = QUERY_CANCELED.error("COPY failed: " + cause.getMessage());
        error.initCause(cause);
        return error;
    }

    public static final class In extends CopyPlan {
        private final TypedTable table;
        private final CopyFormat format;
        private final List<Column> columns = new ArrayList<>();
        private final List<Scalar> newRow;

        In(CopyIn copy, Planner planner) {
            table = planner.table(copy.table());
            format = copy.format();
            Targets targets = new Targets(table, planner.typing());
            List<Integer> numbers = targets.columns(copy.columns());
            List<Scalar> fields = new ArrayList<>();
            for (int number : numbers) {
                Definition.Attribute column = table.definition().columns().get(number);
                columns.add(new Column(
                        column.name(), column.type().base(), column.type().modifier()));
                fields.add(new Cast(column.type(), new Field(Type.of(SqlType.UNKNOWN), fields.size()), false));
            }
            newRow = targets.wholeRow(numbers, fields);
        }

        @Override
        public List<Column> columns() {
            return List.copyOf(columns);
        }

        public Outcome load(InputStream data, Execution run) {
            run.context().checkWritable("COPY FROM");
            CopyText text = new CopyText(data, format);
            long count = 0;
            try {
                for (List<@Nullable String> fields = text.nextRow(); fields != null; fields = text.nextRow()) {
                    run.context().checkCancelled();
                    if (fields.size() != columns.size()) {
                        throw BAD_COPY_FILE_FORMAT.error(
                                "expected " + columns.size() + " fields but found " + fields.size());
                    }
                    table.insert(run.snapshot(), Scalar.evaluateAll(newRow, fields.toArray(), run));
                    count++;
                }
            } catch (IOException e) {
                throw broken(e);
            } catch (SqlException e) {
                throw e.withDetail(e.detail().map(detail -> detail + " ").orElse("") + "At line " + (count + 1)
                        + " of the COPY data.");
            }
            return copied(count);
        }
    }

    public static final class Out extends CopyPlan {
        private final Plan query;
        private final CopyFormat format;

        Out(CopyOut copy, Planner planner) {
            query = planner.plan(copy.query());
            format = copy.format();
        }

        @Override
        public List<Column> columns() {
            return query.columns();
        }

        public Outcome unload(OutputStream data, Execution run) {
            List<Column> columns = columns();
            Rows rows = query.start(run).rows();
            long count = 0;
            try {
                for (Object[] row = rows.next(); row != null; row = rows.next()) {
                    data.write(
                            CopyText.format(row, columns, format, run.context().zone()));
                    count++;
                }
            } catch (IOException e) {
                throw broken(e);
            }
            return copied(count);
        }
    }
}
