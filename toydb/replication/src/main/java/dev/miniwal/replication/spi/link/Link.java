package dev.miniwal.replication.spi.link;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A connection that carries PostgreSQL's messages. Any thread may send or close, and one at a time may receive. */
public interface Link extends AutoCloseable {
    /** Sends at once. It blocks while the other side is far behind in reading. */
    void send(WireMessage message) throws IOException;

    /** The next message, or null if none has begun to come by the timeout. With 0 it does not wait. */
    @Nullable
    WireMessage receive(long timeoutNanos) throws IOException;

    /** Also ends a send or a receive that is blocked. */
    @Override
    void close();
}
