package dev.miniwal.database.internal.write;

import static dev.miniwal.database.internal.SqlState.BAD_COPY_FILE_FORMAT;
import static dev.miniwal.database.internal.SqlState.QUERY_CANCELED;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.internal.plan.Plan;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.internal.plan.Plan.ResultColumn;
import dev.miniwal.database.internal.plan.QueryPlan;
import dev.miniwal.database.internal.syntax.Escapes;
import dev.miniwal.database.internal.syntax.Statement.CopyFormat;
import dev.miniwal.database.internal.syntax.Statement.CopyIn;
import dev.miniwal.database.internal.syntax.Statement.CopyOut;
import dev.miniwal.database.internal.table.Tables;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A {@code COPY}, which runs with a stream instead of parameters. */
public abstract sealed class CopyPlan implements Plan {
    private CopyPlan() {}

    @Override
    public Outcome start(Execution run) {
        throw unsupported("COPY without a stream").withHint("Use PreparedStatement.copyIn or copyOut.");
    }

    private static SqlException broken(IOException cause) {
        SqlException error = QUERY_CANCELED.error("COPY failed: " + cause.getMessage());
        error.initCause(cause);
        return error;
    }

    public static final class In extends CopyPlan {
        private final Tables tables;
        private final DeferredChecks deferred;
        private final TypedTable table;
        private final CopyFormat format;
        private final List<ResultColumn> columns = new ArrayList<>();
        private final List<Scalar> newRow;

        public In(CopyIn copy, Binding binding, DeferredChecks deferred) {
            this.tables = binding.tables();
            this.deferred = deferred;
            table = binding.lookup().target(copy.table());
            format = copy.format();
            Targets targets = new Targets(table, binding);
            List<Integer> numbers = targets.columns(copy.columns());
            List<Scalar> fields = new ArrayList<>();
            for (int number : numbers) {
                Attribute column = table.definition().columns().get(number);
                columns.add(new ResultColumn(column.name(), column.type(), null));
                fields.add(new Cast(column.type(), new Field(Type.UNKNOWN, fields.size()), false));
            }
            newRow = targets.wholeRow(numbers, fields);
        }

        @Override
        public List<ResultColumn> columns() {
            return List.copyOf(columns);
        }

        public Outcome load(InputStream data, Execution run) {
            run.context().checkWritable("COPY FROM");
            CopyReader reader = new CopyReader(
                    data, format, SqlSettings.clientEncoding(run.context().settings()));
            TableWriter writer = new TableWriter(table, run.snapshot(), run);
            ForeignKeys keys = new ForeignKeys(tables, deferred, run);
            long count = 0;
            try {
                for (List<@Nullable String> fields = reader.nextRow(); fields != null; fields = reader.nextRow()) {
                    run.context().checkCancelled();
                    if (fields.size() != columns.size()) {
                        throw BAD_COPY_FILE_FORMAT.error(
                                "expected " + columns.size() + " fields but found " + fields.size());
                    }
                    Object[] row = Scalar.evaluateAll(newRow, fields.toArray(), run);
                    writer.insert(row);
                    keys.changed(table, null, row);
                    count++;
                }
            } catch (IOException e) {
                throw broken(e);
            } catch (SqlException e) {
                throw e.withDetail(e.detail().map(detail -> detail + " ").orElse("") + "At line " + reader.lineNumber()
                        + " of the COPY data.");
            }
            keys.finish();
            return new Outcome("COPY", count, Rows.NONE);
        }
    }

    public static final class Out extends CopyPlan {
        private final Plan query;
        private final CopyFormat format;

        public Out(CopyOut copy, Binding binding) {
            query = new QueryPlan(copy.query(), binding);
            format = copy.format();
        }

        @Override
        public List<ResultColumn> columns() {
            return query.columns();
        }

        public Outcome unload(OutputStream data, Execution run) {
            List<ResultColumn> columns = columns();
            Charset encoding = SqlSettings.clientEncoding(run.context().settings());
            Rows rows = query.start(run).rows();
            long count = 0;
            try {
                if (format.header()) {
                    data.write(Unicode.encode(
                            line(columns.size(), i -> columns.get(i).name(), false), encoding));
                }
                for (Object[] next = rows.next(); next != null; next = rows.next()) {
                    Object[] row = next;
                    data.write(Unicode.encode(
                            line(
                                    row.length,
                                    i -> row[i] == null
                                            ? null
                                            : TextForm.format(
                                                    row[i],
                                                    columns.get(i).type(),
                                                    run.context().zone()),
                                    format.quotesAll()),
                            encoding));
                    count++;
                }
            } catch (IOException e) {
                throw broken(e);
            }
            return new Outcome("COPY", count, Rows.NONE);
        }

        private String line(int width, IntFunction<@Nullable String> fields, boolean quotesAll) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < width; i++) {
                String field = fields.apply(i);
                line.append(i == 0 ? "" : format.delimiter());
                if (field == null) {
                    line.append(format.nullText());
                } else if (!format.csv()) {
                    Escapes.appendCopyField(line, field, format.delimiter());
                } else if (quotesAll
                        || field.equals(format.nullText())
                        || (width == 1 && field.equals("\\."))
                        || field.chars()
                                .anyMatch(c ->
                                        c == format.delimiter() || c == format.quote() || c == '\n' || c == '\r')) {
                    line.append(format.quote());
                    field.chars()
                            .forEach(
                                    c -> line.append(c == format.quote() || c == format.escape() ? format.escape() : "")
                                            .append((char) c));
                    line.append(format.quote());
                } else {
                    line.append(field);
                }
            }
            return line.append('\n').toString();
        }
    }
}
