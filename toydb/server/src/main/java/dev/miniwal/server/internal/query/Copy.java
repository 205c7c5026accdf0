package dev.miniwal.server.internal.query;

import static dev.miniwal.server.internal.wire.Condition.PROTOCOL_VIOLATION;
import static dev.miniwal.server.internal.wire.Condition.QUERY_CANCELED;

import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.PreparedStatement.Kind;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.server.internal.wire.BulkInputStream;
import dev.miniwal.server.internal.wire.FatalException;
import dev.miniwal.server.internal.wire.Inbox;
import dev.miniwal.server.internal.wire.Inbox.Message;
import dev.miniwal.server.internal.wire.Replies;
import dev.miniwal.server.internal.wire.Replies.Signal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Shows the CopyData messages of a {@code COPY} to the database as streams, so that no side holds all the data. */
final class Copy {
    private final Inbox inbox;
    private final Replies replies;

    Copy(Inbox inbox, Replies replies) {
        this.inbox = inbox;
        this.replies = replies;
    }

    /** Returns the number of rows. */
    long run(PreparedStatement statement) throws IOException {
        int columns = statement.columns().size();
        try {
            if (statement.kind() == Kind.COPY_IN) {
                return statement.copyIn(new FromClient(columns));
            }
            replies.copyOut(columns);
            long rows = statement.copyOut(new ToClient());
            replies.signal(Signal.COPY_DONE);
            return rows;
        } catch (SqlException e) {
            // The database takes a broken stream for a failed statement, but it is the connection that has failed.
            if (QUERY_CANCELED.describes(e) && e.getCause() instanceof IOException broken) {
                throw broken;
            }
            throw e;
        }
    }

    private final class FromClient extends BulkInputStream {
        private final int columns;
        private ByteBuffer data = ByteBuffer.allocate(0);
        private boolean invited;
        private boolean done;

        FromClient(int columns) {
            this.columns = columns;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (!invited) {
                // Not before the statement is sure to read. An invited client counts on its Sync being swallowed.
                invited = true;
                replies.copyIn(columns);
                replies.flush();
            }
            while (!done && !data.hasRemaining()) {
                accept(inbox.next());
            }
            if (done) {
                return -1;
            }
            int taken = Math.min(length, data.remaining());
            data.get(into, offset, taken);
            return taken;
        }

        private void accept(Message message) throws FatalException {
            switch (message.type()) {
                case COPY_DATA -> data = message.body().rest();
                case COPY_DONE -> done = true;
                case COPY_FAIL ->
                    throw QUERY_CANCELED.error(
                            "COPY from stdin failed: " + message.body().string());
                case FLUSH, SYNC -> {
                    // A client sends these after any Execute, before it knows that this one is a COPY.
                }
                default -> throw PROTOCOL_VIOLATION.fatal("unexpected " + message.type() + " message during COPY");
            }
        }
    }

    /** The database writes a row at a time, and a message holds one row. */
    private final class ToClient extends OutputStream {
        @Override
        public void write(byte[] row) throws IOException {
            replies.copyData(row);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            write(Arrays.copyOfRange(bytes, offset, offset + length));
        }

        @Override
        public void write(int octet) throws IOException {
            write(new byte[] {(byte) octet});
        }
    }
}
