package dev.miniwal.database.spi;

import static dev.miniwal.engine.settings.Setting.Context.RELOAD;
import static dev.miniwal.engine.settings.Setting.Context.START;

import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Unit;
import java.time.Duration;
import java.util.List;

/**
 * The limits that a server puts on its clients. Every database declares them, so that any open one can be served, and
 * so that a directory whose files name them also opens without a server.
 */
public final class ServerSettings {
    public static final Setting<Integer> MAX_CONNECTIONS = Setting.integer(
            "max_connections", START, 100, 1, 10_000, "The most clients that a server lets in at once.");
    public static final Setting<Duration> AUTHENTICATION_TIMEOUT = Setting.time(
            "authentication_timeout", RELOAD, "1min", Unit.SECONDS, 1, 600, "The time that a client has to log in.");
    public static final Setting<Long> MAX_MESSAGE_SIZE = Setting.size(
            "max_message_size",
            RELOAD,
            "16MB",
            Unit.KILOBYTES,
            64,
            1 << 20,
            "The longest protocol message that a client may send.");

    public static final List<Setting<?>> ALL = List.of(MAX_CONNECTIONS, AUTHENTICATION_TIMEOUT, MAX_MESSAGE_SIZE);

    private ServerSettings() {}
}
