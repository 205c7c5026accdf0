package dev.miniwal.host.spi;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.helpers.MessageFormatter;

/** What an engine tells its operator. It goes to SLF4J, and to a test that listens to the threads that it starts. */
public final class EventLog {
    private static final ThreadLocal<@Nullable Consumer<String>> LISTENER = new InheritableThreadLocal<>();

    private final Logger logger;

    private EventLog(Logger logger) {
        this.logger = logger;
    }

    public static EventLog of(Class<?> owner) {
        return new EventLog(Loggers.of(owner));
    }

    /** From now on the listener hears this thread, and the threads that it starts. */
    public static void listen(Consumer<String> listener) {
        LISTENER.set(listener);
    }

    public void debug(String format, @Nullable Object... values) {
        logger.debug(format, values);
    }

    public void info(String format, @Nullable Object... values) {
        logger.info(format, values);
        tell("LOG: ", format, values);
    }

    public void warn(String format, @Nullable Object... values) {
        logger.warn(format, values);
        tell("WARNING: ", format, values);
    }

    public void error(String format, @Nullable Object... values) {
        logger.error(format, values);
        tell("", format, values);
    }

    private static void tell(String level, String format, @Nullable Object[] values) {
        Consumer<String> listener = LISTENER.get();
        if (listener != null) {
            listener.accept(level + MessageFormatter.arrayFormat(format, values).getMessage());
        }
    }
}
