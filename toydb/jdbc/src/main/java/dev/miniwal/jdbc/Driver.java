package dev.miniwal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.jdbc.spi.Location;
import dev.miniwal.jdbc.spi.NamedDatabase;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/**
 * Opens {@code jdbc:miniwal:mem:NAME} and {@code jdbc:miniwal:file:PATH} in this JVM. Settings follow as
 * {@code ?name=value&name=value}, and may be miniwal's or those of PostgreSQL's driver. Any user and password are let in.
 *
 * <p>The connections are that driver's own, over {@link Sockets}. A database in memory lives until it is
 * {@linkplain #drop dropped} or the JVM ends. One in a directory is closed with its last connection.
 */
public final class Driver implements java.sql.Driver {
    private static final String PREFIX = "jdbc:miniwal:";
    private static final org.postgresql.Driver POSTGRES = new org.postgresql.Driver();

    static {
        try {
            DriverManager.registerDriver(new Driver());
        } catch (SQLException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    /** {@link DriverManager} finds it by itself. */
    public Driver() {}

    /** Discards {@code jdbc:miniwal:mem:NAME} and breaks its connections. Returns whether there was such a database. */
    public static boolean drop(String name) {
        Optional<NamedDatabase> named = NamedDatabase.inMemory(name);
        named.ifPresent(NamedDatabase::end);
        return named.isPresent();
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(PREFIX);
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties given) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        Properties properties = new Properties();
        if (given != null) {
            given.stringPropertyNames().forEach(name -> properties.setProperty(name, given.getProperty(name)));
        }
        Location location = locate(url);
        properties.putAll(location.keeping(Driver::isForPostgres).parameters());
        if (properties.getProperty("user", "").isEmpty()) {
            properties.setProperty("user", "miniwal");
        }
        properties.setProperty("sslmode", "disable");
        return POSTGRES.connect(postgresUrl(location), properties);
    }

    private static Location locate(String url) throws SQLException {
        try {
            return Location.parse(url.substring(PREFIX.length()));
        } catch (IllegalArgumentException e) {
            throw new SQLException("bad URL \"" + url + "\": " + e.getMessage(), "08001", e);
        }
    }

    private static boolean isForPostgres(String parameter) {
        return PGProperty.forName(parameter) != null;
    }

    private static String postgresUrl(Location location) {
        return "jdbc:postgresql://localhost/miniwal?socketFactory=" + Sockets.class.getName() + "&socketFactoryArg="
                + URLEncoder.encode(
                        location.keeping(name -> !isForPostgres(name)).toString(), UTF_8);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties given) throws SQLException {
        return acceptsURL(url)
                ? POSTGRES.getPropertyInfo(postgresUrl(locate(url)), given == null ? new Properties() : given)
                : new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 0;
    }

    @Override
    public int getMinorVersion() {
        return 1;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return POSTGRES.getParentLogger();
    }
}
