package dev.miniwal.replication.spi.link;

import java.io.IOException;
import java.util.function.Consumer;

/** Connects a standby to its primary. The link that it gives is logged in, and has yet to hear that the primary is ready. */
@FunctionalInterface
public interface Dialer {
    /** {@code opened} is given the link before anything can block on it, so that another thread can close it. */
    void dial(ConnInfo primary, Consumer<Link> opened) throws IOException;
}
