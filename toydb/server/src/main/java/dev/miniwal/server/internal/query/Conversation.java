package dev.miniwal.server.internal.query;

import static dev.miniwal.server.internal.wire.Condition.FEATURE_NOT_SUPPORTED;
import static dev.miniwal.server.internal.wire.Condition.PROTOCOL_VIOLATION;

import dev.miniwal.database.spi.WireConnection;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.server.internal.wire.Body;
import dev.miniwal.server.internal.wire.Condition;
import dev.miniwal.server.internal.wire.FatalException;
import dev.miniwal.server.internal.wire.Inbox;
import dev.miniwal.server.internal.wire.Inbox.Message;
import dev.miniwal.server.internal.wire.Replies;
import dev.miniwal.server.internal.wire.Replies.Signal;
import dev.miniwal.server.internal.wire.Request;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * One session's messages, from login to the end. The client speaks, the server answers and says that it is ready again,
 * and only then is anything written to the socket.
 */
public final class Conversation {
    /** Lets the server end a conversation from outside. */
    public interface Leave {
        /** Throws if the client has been told to go. */
        void check() throws FatalException;
    }

    private final Connection connection;
    private final Inbox inbox;
    private final Replies replies;
    private final Leave leave;

    private final Portals portals;
    private final ExtendedQuery extended;
    private final RefusalLog refusals = new RefusalLog();
    private Map<String, String> reported = Map.of();
    /** After an error, the rest of a pipeline is dropped. */
    private boolean skipsToSync;

    private volatile boolean busy;

    public Conversation(WireConnection connection, Inbox inbox, Replies replies, Leave leave) {
        this.connection = connection;
        this.inbox = inbox;
        this.replies = replies;
        this.leave = leave;

        this.portals = new Portals(connection, replies, new Copy(inbox, replies));
        this.extended = new ExtendedQuery(connection, portals, replies, refusals);
        connection.onNotice(replies::notice);
        connection.onDeallocate(extended::deallocate);
        inbox.decodeAs(connection::encoding);
        replies.encodeAs(connection::encoding);
    }

    /** Returns when the client says goodbye. */
    public void run() throws IOException {
        ready();
        for (Message message = inbox.next(); message.type() != Request.TERMINATE; message = inbox.next()) {
            if (!skipsToSync || message.type() == Request.SYNC) {
                busy = true;
                answer(message.type(), message.body());
                busy = false;
            }
        }
    }

    /** Any thread may call this. Between messages it must do nothing, or a paused portal would fail later. */
    public void cancel() {
        if (busy) {
            connection.cancel();
        }
    }

    private void answer(Request type, Body body) throws IOException {
        boolean endsRound = type == Request.QUERY || type == Request.SYNC || type == Request.FUNCTION_CALL;
        try {
            dispatch(type, body);
            skipsToSync = false;
        } catch (SqlException e) {
            report(e);
            skipsToSync = !endsRound;
        } catch (OutOfMemoryError heapIsFull) {
            report(Condition.OUT_OF_MEMORY.error("out of memory"));
            skipsToSync = !endsRound;
        }
        if (endsRound) {
            ready();
        } else if (skipsToSync) {
            replies.flush();
        } else {
            replies.flushIfFull();
        }
    }

    private void dispatch(Request type, Body body) throws IOException {
        switch (type) {
            case QUERY -> query(body);
            case PARSE -> inPipeline().parse(body);
            case BIND -> inPipeline().bind(body);
            case DESCRIBE -> inPipeline().describe(body);
            case EXECUTE -> inPipeline().execute(body);
            case CLOSE -> extended.close(body);
            case FLUSH -> replies.flush();
            case SYNC -> connection.endImplicit();
            case COPY_DATA, COPY_DONE, COPY_FAIL -> {
                // The client has not yet seen that its COPY failed.
            }
            case FUNCTION_CALL -> throw FEATURE_NOT_SUPPORTED.error("miniwal has no fast-path function calls");
            case PASSWORD, TERMINATE -> throw PROTOCOL_VIOLATION.fatal("unexpected " + type + " message");
        }
    }

    /** All up to the next Sync is one transaction, unless it says otherwise. */
    private ExtendedQuery inPipeline() {
        connection.beginImplicit();
        return extended;
    }

    /** A simple query: any number of statements, which are one transaction unless they say otherwise. */
    private void query(Body body) throws IOException {
        String sql = body.string();
        body.end();
        extended.forgetUnnamed();
        refusals.about(sql);
        List<PreparedStatement> script = connection.prepareScript(sql);
        if (script.size() > 1) {
            connection.beginImplicit();
        }
        String tag = null;
        for (PreparedStatement statement : script) {
            if (tag != null) {
                replies.complete(tag);
            }
            tag = portals.runAtOnce(statement);
        }
        // The last tag acknowledges the whole, so the commit comes first.
        connection.endImplicit();
        if (tag == null) {
            replies.signal(Signal.EMPTY_QUERY);
        } else {
            replies.complete(tag);
        }
    }

    /** An ERROR tells the client that its transaction is rolled back. What cannot promise that ends the connection. */
    private void report(SqlException error) throws FatalException {
        if (error.isFatal()) {
            throw new FatalException(error);
        }
        leave.check();
        refusals.note(error);
        connection.fail();
        connection.endImplicit();
        replies.error(error);
    }

    private void ready() throws IOException {
        if (connection.status() == Connection.Status.IDLE) {
            portals.forgetAll();
        }
        Map<String, String> settings = connection.reportedSettings();
        if (!settings.equals(reported)) {
            settings.forEach((name, value) -> {
                if (!value.equals(reported.get(name))) {
                    replies.setting(name, value);
                }
            });
            reported = settings;
        }
        replies.ready(connection.status());
        replies.flush();
        leave.check();
    }
}
