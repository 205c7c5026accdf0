package dev.miniwal.server.internal.login;

import dev.miniwal.server.internal.wire.CancelKey;
import java.util.Map;

/** What a new connection wants: a session, or to cancel a statement of another. */
public sealed interface Opening {
    /** Any database name is accepted. */
    record Login(String user, String database, Map<String, String> settings, boolean replication) implements Opening {}

    record Cancel(CancelKey key) implements Opening {}
}
