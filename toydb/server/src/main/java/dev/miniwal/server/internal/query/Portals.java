package dev.miniwal.server.internal.query;

import static dev.miniwal.server.internal.wire.Condition.DUPLICATE_CURSOR;
import static dev.miniwal.server.internal.wire.Condition.INVALID_CURSOR_NAME;
import static dev.miniwal.server.internal.wire.Condition.IN_FAILED_SQL_TRANSACTION;
import static dev.miniwal.server.internal.wire.Condition.OBJECT_NOT_IN_PREREQUISITE_STATE;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.spi.WireStatement;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.Connection.Status;
import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.PreparedStatement.Kind;
import dev.miniwal.server.internal.wire.Formats;
import dev.miniwal.server.internal.wire.Replies;
import dev.miniwal.server.internal.wire.Replies.Signal;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A session's portals, which last until their transaction ends. Both protocols run their statements here. */
final class Portals {
    private static final Object[] NO_PARAMETERS = {};

    private final Connection connection;
    private final Replies replies;
    private final Copy copy;
    private final Map<String, Portal> byName = new HashMap<>();

    Portals(Connection connection, Replies replies, Copy copy) {
        this.connection = connection;
        this.replies = replies;
        this.copy = copy;
    }

    void add(String name, Portal portal) {
        if (!name.isEmpty() && byName.containsKey(name)) {
            throw DUPLICATE_CURSOR.error("portal \"" + name + "\" already exists");
        }
        close(name);
        byName.put(name, portal);
    }

    Portal get(String name) {
        Portal portal = byName.get(name);
        if (portal == null) {
            throw INVALID_CURSOR_NAME.error("portal \"" + name + "\" does not exist");
        }
        return portal;
    }

    void close(String name) {
        Portal portal = byName.remove(name);
        if (portal != null) {
            portal.close();
        }
    }

    /** The end of the transaction has closed their results. */
    void forgetAll() {
        byName.clear();
    }

    void execute(String name, long rowLimit) throws IOException {
        Portal portal = get(name);
        Kind kind = portal.statement().kind();
        if (kind == Kind.EMPTY) {
            replies.signal(Signal.EMPTY_QUERY);
            return;
        } else if (portal.isStarted() && connection.status() == Status.FAILED) {
            throw IN_FAILED_SQL_TRANSACTION.error("portal \"" + name + "\" belongs to a transaction that has failed");
        } else if (portal.isStarted() && kind != Kind.QUERY) {
            throw OBJECT_NOT_IN_PREREQUISITE_STATE.error("portal \"" + name + "\" has run already");
        }
        String tag = run(portal, rowLimit);
        if (tag == null) {
            replies.signal(Signal.PORTAL_SUSPENDED);
        } else {
            replies.complete(tag);
        }
    }

    /** Describes and runs a statement of a simple query, and leaves the sending of its tag to the caller. */
    String runAtOnce(PreparedStatement statement) throws IOException {
        Portal portal = new Portal(statement, NO_PARAMETERS, Formats.TEXT);
        if (statement.kind() == Kind.QUERY) {
            portal.result();
            replies.columns(((WireStatement) statement).fields(), Formats.TEXT);
        }
        return requireNonNull(run(portal, Long.MAX_VALUE));
    }

    private @Nullable String run(Portal portal, long rowLimit) throws IOException {
        String tag = portal.run(rowLimit, replies, copy);
        if (("COMMIT".equals(tag) || "ROLLBACK".equals(tag)) && connection.status() == Status.IDLE) {
            forgetAll();
        }
        return tag;
    }
}
