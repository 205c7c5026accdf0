package dev.miniwal.host.spi;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/** SLF4J complains on standard error when it finds no provider. An application that has none should hear nothing. */
public final class Loggers {
    private static final ClassLoader SLF4J = LoggerFactory.class.getClassLoader();
    private static final boolean HAS_PROVIDER = System.getProperty("slf4j.provider") != null
            || SLF4J.getResource("META-INF/services/org.slf4j.spi.SLF4JServiceProvider") != null
            // Where SLF4J 1 looks.
            || SLF4J.getResource("org/slf4j/impl/StaticLoggerBinder.class") != null;

    private Loggers() {}

    public static Logger of(Class<?> owner) {
        return HAS_PROVIDER ? LoggerFactory.getLogger(owner) : NOPLogger.NOP_LOGGER;
    }

    /** Whether anything that is logged can be seen. */
    public static boolean hasProvider() {
        return HAS_PROVIDER;
    }
}
