package dev.miniwal.server.internal.catalog;

import dev.miniwal.database.spi.WireField;
import dev.miniwal.database.spi.WireStatement;
import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.PreparedStatement.Kind;
import dev.miniwal.database.sql.Result;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlType;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.ListIterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a query on the catalogs.
 *
 * @param select an ordinary query that gives the columns, and makes one row from its parameters
 * @param parameterTypes of the query that the client sent, which has at most one parameter
 */
record Answer(PreparedStatement select, List<SqlType> parameterTypes, Finder finder) implements WireStatement {
    interface Finder {
        /** Given the client's parameter as text, returns the parameters of {@code select} for each row. */
        Stream<List<String>> find(String parameter);
    }

    @Override
    public String sql() {
        return select.sql();
    }

    @Override
    public List<Integer> parameterOids() {
        return parameterTypes.stream().map(SqlType::oid).toList();
    }

    @Override
    public List<WireField> fields() {
        return ((WireStatement) select).fields();
    }

    @Override
    public Decoded decode(int parameter, ByteBuffer binary) {
        return new Decoded(binary.remaining() == Long.BYTES ? binary.getLong() : binary.getInt());
    }

    @Override
    public Kind kind() {
        return Kind.QUERY;
    }

    @Override
    public List<Column> columns() {
        return select.columns();
    }

    @Override
    public long execute(@Nullable Object... parameters) {
        return query(parameters).size();
    }

    @Override
    public List<Row> query(@Nullable Object... parameters) {
        return finder.find(
                        parameters.length == 0
                                ? ""
                                : String.valueOf(
                                        parameters[0] instanceof Decoded decoded ? decoded.value() : parameters[0]))
                .flatMap(values -> select.query(values.toArray()).stream())
                .toList();
    }

    @Override
    public Result open(@Nullable Object... parameters) {
        return new Found(columns(), query(parameters).listIterator());
    }

    @Override
    public long copyIn(InputStream data) {
        return select.copyIn(data);
    }

    @Override
    public long copyOut(OutputStream data) {
        return select.copyOut(data);
    }

    private record Found(List<Column> columns, ListIterator<Row> iterator) implements Result {
        @Override
        public @Nullable Row next() {
            return iterator.hasNext() ? iterator.next() : null;
        }

        @Override
        public long count() {
            return iterator.nextIndex();
        }

        @Override
        public String tag() {
            return "SELECT " + count();
        }

        @Override
        public void close() {}
    }
}
