package dev.miniwal.server.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.database.spi.WireField;
import dev.miniwal.database.spi.WireRow;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.Notice;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Supplier;

/** The layout of each message that the server sends. Nothing leaves before a flush, unless a method says so. */
public final class Replies {
    /** The messages that have no fields. */
    public enum Signal {
        PARSE_COMPLETE('1'),
        BIND_COMPLETE('2'),
        CLOSE_COMPLETE('3'),
        COPY_DONE('c'),
        EMPTY_QUERY('I'),
        NO_DATA('n'),
        PORTAL_SUSPENDED('s');

        private final char type;

        Signal(char type) {
            this.type = type;
        }
    }

    /** The steps of a login. */
    public enum Authentication {
        OK(0),
        SASL(10),
        SASL_CONTINUE(11),
        SASL_FINAL(12);

        private final int code;

        Authentication(int code) {
            this.code = code;
        }
    }

    private static final int NULL_LENGTH = -1;

    private final Outbox out;

    public Replies(OutputStream client) {
        out = new Outbox(client);
    }

    public void encodeAs(Supplier<Charset> clientEncoding) {
        out.encoding = clientEncoding;
    }

    public void flush() throws IOException {
        out.flush();
    }

    public void flushIfFull() throws IOException {
        out.flushIfFull();
    }

    /** Sent at once. */
    public void noEncryption() throws IOException {
        out.sendBare('N');
    }

    public void negotiate(int version, List<String> unknownOptions) {
        out.begin('v').int32(version).int32(unknownOptions.size());
        unknownOptions.forEach(out::string);
        out.end();
    }

    public void authentication(Authentication step, String data) {
        out.begin('R').int32(step.code).bytes(data.getBytes(UTF_8)).end();
    }

    public void cancelKey(CancelKey key) {
        out.begin('K').int32(key.id()).int32(key.secret()).end();
    }

    public void setting(String name, String value) {
        out.begin('S').string(name).string(value).end();
    }

    public void ready(Connection.Status status) {
        char code = switch (status) {
            case IDLE -> 'I';
            case IN_TRANSACTION -> 'T';
            case FAILED -> 'E';
        };
        out.begin('Z').int8(code).end();
    }

    public void signal(Signal signal) {
        out.begin(signal.type).end();
    }

    public void complete(String tag) {
        out.begin('C').string(tag).end();
    }

    public void parameterTypes(List<Integer> oids) {
        out.begin('t').int16(oids.size());
        oids.forEach(out::int32);
        out.end();
    }

    public void columns(List<WireField> columns, Formats formats) {
        out.begin('T').int16(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            WireField column = columns.get(i);
            out.string(column.name()).int32(column.table()).int16(column.column());
            out.int32(column.typeOid()).int16(column.length()).int32(column.modifier());
            out.int16(formats.isBinary(i) ? 1 : 0);
        }
        out.end();
    }

    /** May send what has piled up. */
    public void row(Row row, Formats formats) throws IOException {
        int count = row.columns().size();
        out.begin('D').int16(count);
        for (int i = 0; i < count; i++) {
            byte[] value = ((WireRow) row).encode(i, formats.isBinary(i), out.encoding.get());
            if (value == null) {
                out.int32(NULL_LENGTH);
            } else {
                out.int32(value.length).bytes(value);
            }
        }
        out.end();
        out.flushIfFull();
    }

    public void copyIn(int columns) {
        copy('G', columns);
    }

    public void copyOut(int columns) {
        copy('H', columns);
    }

    /** Zeros say that the whole, and each column, is text. */
    private void copy(char direction, int columns) {
        out.begin(direction)
                .int8(0)
                .int16(columns)
                .bytes(new byte[columns * Short.BYTES])
                .end();
    }

    /** May send what has piled up. */
    public void copyData(byte[] row) throws IOException {
        out.begin('d').bytes(row).end();
        out.flushIfFull();
    }

    public void notice(Notice notice) {
        report('N', notice.severity(), notice.sqlState(), notice.message());
        out.int8(0).end();
    }

    public void error(SqlException error) {
        failure("ERROR", error);
    }

    public void fatal(SqlException error) {
        failure("FATAL", error);
    }

    private void failure(String severity, SqlException error) {
        String message = String.valueOf(error.getMessage());
        report('E', severity, error.sqlState(), message);
        error.detail().ifPresent(detail -> field('D', detail));
        error.hint().ifPresent(hint -> field('H', hint));
        error.position().ifPresent(position -> field('P', Integer.toString(position)));
        error.schema().ifPresent(schema -> field('s', schema));
        error.table().ifPresent(table -> field('t', table));
        error.column().ifPresent(column -> field('c', column));
        error.constraint().ifPresent(constraint -> field('n', constraint));
        if (message.equals("cached plan must not change result type")) {
            // pgjdbc prepares its statement again only if the error names this routine of PostgreSQL's.
            field('R', "RevalidateCachedQuery");
        }
        out.int8(0).end();
    }

    private void report(char type, String severity, String sqlState, String message) {
        out.begin(type);
        field('S', severity);
        field('V', severity);
        field('C', sqlState);
        field('M', message);
    }

    private void field(char code, String value) {
        out.int8(code).string(value);
    }
}
