package dev.miniwal.server;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.Database;
import dev.miniwal.server.internal.listen.Postmaster;
import dev.miniwal.server.internal.login.Scram;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Lets PostgreSQL's own clients use a {@link Database}, on a real or a simulated disk. Any thread may call it.
 *
 * <p>When the database stops, by a panic, {@link Database#abandon()} or {@link Database#close()}, every connection
 * breaks and new ones are refused with SQLSTATE 57P03. The server keeps its port, and {@link #serve} puts the recovered
 * database behind it. It never closes a database, which must run on real threads and not in a seeded environment.
 *
 * <p>There is no TLS. The limits on clients are the database's settings, such as {@code max_connections}.
 */
public final class Server implements AutoCloseable {
    private static final int BACKLOG = 1024;

    /** Any user and database name will do. */
    private static final String NAME = "miniwal";

    private final ServerSocketChannel listener;
    private final @Nullable String password;
    private final @Nullable Scram scram;
    private Postmaster postmaster;

    private Server(InetSocketAddress address, @Nullable String password, @Nullable Database database) {
        this.password = password;
        this.scram = password == null ? null : new Scram(password);
        this.listener = bind(address);
        this.postmaster = Postmaster.start(listener, database, scram);
    }

    /** Serves a database on a free port of 127.0.0.1, to any user and with no password. */
    public static Server start(Database database) {
        return new Server(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null, requireNonNull(database, "database"));
    }

    /** Starts to describe a server with an address, a port or a password of its own. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Serves this database from now on, at the same URL, and ends all connections to the one before.
     *
     * <p>The server's threads are started afresh by the calling thread. A simulated disk shuts out the threads from
     * before a crash, so call this on the thread that opened the database.
     *
     * @throws IllegalStateException if the server is closed
     */
    public synchronized void serve(Database database) {
        requireNonNull(database, "database");
        if (!listener.isOpen()) {
            throw new IllegalStateException("the server is closed");
        }
        postmaster.stop();
        postmaster = Postmaster.start(listener, database, scram);
    }

    /** The port that it listens on. */
    public int port() {
        return listener.socket().getLocalPort();
    }

    /** The URL for PostgreSQL's JDBC driver. It has no parameters, and so does not hold the password. */
    public String jdbcUrl() {
        InetAddress address = listener.socket().getInetAddress();
        String host = (address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address).getHostAddress();
        return "jdbc:postgresql://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port() + "/" + NAME;
    }

    /** A source of unpooled connections from PostgreSQL's driver, which knows the password. It outlives crashes. */
    public DataSource dataSource() {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(jdbcUrl());
        source.setUser(NAME);
        source.setPassword(password);
        return source;
    }

    /** Frees the port and ends every connection, rolling back what is not committed. It may be called again. */
    @Override
    public void close() {
        closeWith(() -> {});
    }

    /** Closes, and runs {@code last} when only the standbys are left. If that closes the database, they get the end of its log. */
    public synchronized void closeWith(Runnable last) {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            postmaster.stop(last);
        }
    }

    private static ServerSocketChannel bind(InetSocketAddress address) {
        try {
            ServerSocketChannel channel = ServerSocketChannel.open();
            try {
                return channel.bind(address, BACKLOG);
            } catch (IOException e) {
                channel.close();
                throw e;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "cannot listen on " + address.getHostString() + " port " + address.getPort() + ": "
                            + e.getMessage(),
                    e);
        }
    }

    /** Where to listen, and for whom. Not thread-safe. */
    public static final class Builder {
        private static final int MAX_PORT = 65_535;

        private InetAddress address = InetAddress.getLoopbackAddress();
        private int port;
        private @Nullable String password;

        private Builder() {}

        /** The address to listen on, loopback by default. Any other needs a {@link #password}. */
        public Builder address(InetAddress local) {
            address = requireNonNull(local, "address");
            return this;
        }

        /** The port to listen on. The default, 0, picks a free one. */
        public Builder port(int number) {
            if (number < 0 || number > MAX_PORT) {
                throw new IllegalArgumentException("the port must be from 0 to " + MAX_PORT + ", not " + number);
            }
            port = number;
            return this;
        }

        /** The one password of every user, checked by SCRAM-SHA-256, on loopback too. It may not be empty. */
        public Builder password(String secret) {
            if (secret.isEmpty()) {
                throw new IllegalArgumentException("the password is empty");
            }
            password = secret;
            return this;
        }

        /**
         * Takes the port. Until {@link Server#serve} is called, clients are told that the database is starting up.
         *
         * @throws IllegalStateException if the address is not loopback and there is no password
         * @throws UncheckedIOException if the port is in use, or the address is not this machine's
         */
        public Server listen() {
            if (password == null && !address.isLoopbackAddress()) {
                throw new IllegalStateException("listening on " + address.getHostAddress()
                        + " needs a password, as it is not a loopback address");
            }
            return new Server(new InetSocketAddress(address, port), password, null);
        }
    }
}
