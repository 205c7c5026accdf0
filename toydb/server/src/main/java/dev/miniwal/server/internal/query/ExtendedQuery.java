package dev.miniwal.server.internal.query;

import static dev.miniwal.server.internal.wire.Condition.DUPLICATE_PREPARED_STATEMENT;
import static dev.miniwal.server.internal.wire.Condition.INVALID_SQL_STATEMENT_NAME;
import static dev.miniwal.server.internal.wire.Condition.PROTOCOL_VIOLATION;

import dev.miniwal.database.spi.WireConnection;
import dev.miniwal.database.spi.WireStatement;
import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.PreparedStatement.Kind;
import dev.miniwal.server.internal.wire.Body;
import dev.miniwal.server.internal.wire.Condition;
import dev.miniwal.server.internal.wire.FatalException;
import dev.miniwal.server.internal.wire.Formats;
import dev.miniwal.server.internal.wire.Replies;
import dev.miniwal.server.internal.wire.Replies.Signal;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The extended protocol. Parse makes a statement, Bind gives it parameters and makes a portal, and Execute runs that.
 * Statements last as long as the session. The empty name is a name like any other, but may be reused without a Close.
 */
final class ExtendedQuery {
    private static final String UNNAMED = "";

    /** Ten bytes of a binary numeric can stand for 60 kB of zeros, so the size of a message is no limit on them. */
    private static final long MAX_NUMERIC_BYTES = 4 << 20;

    private record Parsed(WireStatement statement, List<Integer> oids) {}

    private final WireConnection connection;
    private final RefusalLog refusals;
    private final Portals portals;
    private final Replies replies;
    private final Map<String, Parsed> statements = new HashMap<>();

    ExtendedQuery(WireConnection connection, Portals portals, Replies replies, RefusalLog refusals) {
        this.connection = connection;
        this.refusals = refusals;
        this.portals = portals;
        this.replies = replies;
    }

    void parse(Body body) throws FatalException {
        String name = body.string();
        String sql = body.string();
        int[] declared = new int[body.count(Integer.BYTES)];
        for (int i = 0; i < declared.length; i++) {
            declared[i] = body.int32();
        }
        body.end();
        if (name.equals(UNNAMED)) {
            statements.remove(UNNAMED);
        } else if (statements.containsKey(name)) {
            throw DUPLICATE_PREPARED_STATEMENT.error("prepared statement \"" + name + "\" already exists");
        }
        refusals.about(sql);
        statements.put(name, prepare(sql, declared));
        replies.signal(Signal.PARSE_COMPLETE);
    }

    private Parsed prepare(String sql, int[] declared) {
        WireStatement statement = connection.prepare(sql, declared);
        return new Parsed(statement, statement.parameterOids());
    }

    /** SQL's {@code DEALLOCATE}, of one name or with null of all. Returns whether there was such a statement. */
    boolean deallocate(@Nullable String name) {
        return statements.keySet().removeIf(known -> name == null ? !known.equals(UNNAMED) : known.equals(name));
    }

    void bind(Body body) throws FatalException {
        String portalName = body.string();
        String statementName = body.string();
        Formats parameterFormats = Formats.read(body);
        @Nullable ByteBuffer[] values = new ByteBuffer[body.count(Integer.BYTES)];
        for (int i = 0; i < values.length; i++) {
            values[i] = body.value();
        }
        Formats resultFormats = Formats.read(body);
        body.end();

        Parsed parsed = statement(statementName);
        refusals.about(parsed.statement.sql());
        if (values.length != parsed.oids.size()) {
            throw PROTOCOL_VIOLATION.error("Bind gives " + values.length + " parameters, and prepared statement \""
                    + statementName + "\" takes " + parsed.oids.size());
        }
        parameterFormats.checkFits(values.length, "parameters");
        if (parsed.statement.kind() == Kind.QUERY) {
            resultFormats.checkFits(parsed.statement.columns().size(), "columns");
        }
        Object[] parameters = new Object[values.length];
        long numericBytes = 0;
        for (int i = 0; i < values.length; i++) {
            ByteBuffer value = values[i];
            if (value != null) {
                parameters[i] =
                        parameterFormats.isBinary(i) ? parsed.statement.decode(i, value) : body.clientText(value);
            }
            numericBytes += parameters[i] instanceof WireStatement.Decoded decoded
                            && decoded.value() instanceof BigDecimal number
                    ? number.unscaledValue().bitLength() / Byte.SIZE
                    : 0;
            if (numericBytes > MAX_NUMERIC_BYTES) {
                throw Condition.PROGRAM_LIMIT_EXCEEDED.error(
                        "the numeric parameters of one Bind may take " + MAX_NUMERIC_BYTES + " bytes");
            }
        }
        portals.add(portalName, new Portal(parsed.statement, parameters, resultFormats));
        replies.signal(Signal.BIND_COMPLETE);
    }

    void describe(Body body) throws FatalException {
        Target target = Target.read(body);
        if (target.isPortal) {
            Portal portal = portals.get(target.name);
            describeRows(portal.statement(), portal.formats());
        } else {
            Parsed parsed = statement(target.name);
            replies.parameterTypes(parsed.oids);
            describeRows(parsed.statement, Formats.TEXT);
        }
    }

    private void describeRows(PreparedStatement statement, Formats formats) {
        if (statement.kind() == Kind.QUERY) {
            replies.columns(((WireStatement) statement).fields(), formats);
        } else {
            replies.signal(Signal.NO_DATA);
        }
    }

    void execute(Body body) throws IOException {
        String name = body.string();
        int rowLimit = body.int32();
        body.end();
        refusals.about(portals.get(name).statement().sql());
        portals.execute(name, rowLimit > 0 ? rowLimit : Long.MAX_VALUE);
    }

    void close(Body body) throws FatalException {
        Target target = Target.read(body);
        if (target.isPortal) {
            portals.close(target.name);
        } else {
            statements.remove(target.name);
        }
        replies.signal(Signal.CLOSE_COMPLETE);
    }

    /** A simple query takes the place of the unnamed statement and portal. */
    void forgetUnnamed() {
        statements.remove(UNNAMED);
        portals.close(UNNAMED);
    }

    private Parsed statement(String name) {
        Parsed parsed = statements.get(name);
        if (parsed == null) {
            throw INVALID_SQL_STATEMENT_NAME.error("prepared statement \"" + name + "\" does not exist");
        }
        return parsed;
    }

    /** What a Describe or a Close is about. */
    private record Target(boolean isPortal, String name) {
        static Target read(Body body) throws FatalException {
            byte kind = body.int8();
            if (kind != 'P' && kind != 'S') {
                throw PROTOCOL_VIOLATION.fatal("expected P for a portal or S for a statement, but got byte " + kind);
            }
            Target target = new Target(kind == 'P', body.string());
            body.end();
            return target;
        }
    }
}
