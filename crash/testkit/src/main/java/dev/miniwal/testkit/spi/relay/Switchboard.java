package dev.miniwal.testkit.spi.relay;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A loopback port that passes its clients on to a miniwal server, and can put another server in that one's place
 * without their knowing. So a pool that was made for one database reaches each of its crash states with no broken
 * connection. Any thread may call it, and it takes no port until it is asked for one.
 */
public final class Switchboard implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration LAST_WORDS = Duration.ofMillis(500);

    private final Set<Line> lines = ConcurrentHashMap.newKeySet();
    private @Nullable ServerSocket listener;
    private @Nullable Target home;
    private @Nullable Hold hold;
    private boolean sparesIdleClients;

    /** A server, which need not start until its port is asked for. */
    static final class Target {
        final IntSupplier port;
        volatile Consumer<String> statements = sql -> {};

        Target(IntSupplier port) {
            this.port = port;
        }
    }

    /** From now on a client that is idle when its server crashes keeps its connection, and goes on after recovery. */
    public synchronized void spareIdleClients() {
        sparesIdleClients = true;
    }

    synchronized boolean sparesIdleClients() {
        return sparesIdleClients;
    }

    /** The URL for PostgreSQL's driver. */
    public String jdbcUrl() {
        String host = InetAddress.getLoopbackAddress().getHostAddress();
        return "jdbc:postgresql://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port() + "/miniwal";
    }

    /** Unpooled connections to {@link #jdbcUrl()}. */
    public DataSource dataSource() {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(jdbcUrl());
        source.setUser("miniwal");
        return source;
    }

    /** Sends all clients to this server from their next statement on. If it crashes, their connections break. */
    public synchronized void connect(IntSupplier port) {
        disconnect();
        home = new Target(port);
        notifyAll();
    }

    /** Leaves the server, so that it can be stopped. Clients keep their connections, and wait a while for the next. */
    public synchronized void disconnect() {
        Target old = home;
        home = null;
        retire(old);
    }

    /** Tells of each statement for the connected server, while its sender waits for the answer. */
    public synchronized void onStatement(Consumer<String> listener) {
        if (home != null) {
            home.statements = listener;
        }
    }

    /** How many clients are waiting for an answer. */
    public synchronized int waitingClients() {
        return (int) lines.stream().filter(Line::isBusy).count();
    }

    /** Whether every client has had its answer, and has ended its transaction. */
    public synchronized boolean isAtRest() {
        return lines.stream().allMatch(Line::isAtRest);
    }

    /** Has each client's session run a command before its next transaction, unknown to the client. */
    public synchronized void tellSessions(String sql) {
        lines.forEach(line -> line.tellSession(sql));
    }

    /** Keeps the connected server's answers from its clients, until the hold is closed. */
    public synchronized Hold hold() {
        hold = new Hold();
        return hold;
    }

    /** While it lasts, other servers can stand in. Once it is closed, it has no say. */
    public final class Hold implements AutoCloseable {
        private boolean diverted;
        private @Nullable Target standIn;

        private Hold() {}

        /** Does some work with new statements going to another server. Open transactions stay where they are. */
        public <T> T divert(IntSupplier port, Supplier<T> work) {
            Target target = new Target(port);
            synchronized (Switchboard.this) {
                diverted = true;
                standIn = target;
                Switchboard.this.notifyAll();
            }
            try {
                return work.get();
            } finally {
                synchronized (Switchboard.this) {
                    standIn = null;
                    retire(target);
                }
            }
        }

        @Override
        public void close() {
            synchronized (Switchboard.this) {
                hold = null;
                Switchboard.this.notifyAll();
            }
        }
    }

    @Override
    public synchronized void close() {
        if (listener != null) {
            closeQuietly(listener);
        }
        lines.forEach(Line::hangUp);
    }

    synchronized Target route(@Nullable Target ofOpenTransaction) throws IOException {
        if (ofOpenTransaction != null && ofOpenTransaction.equals(home)) {
            return ofOpenTransaction;
        }
        await(() -> current() != null, PATIENCE);
        while (hold != null && current() == null) {
            await(() -> hold == null || current() != null, PATIENCE);
        }
        Target target = current();
        if (target == null) {
            throw new IOException("no server is connected");
        }
        return target;
    }

    synchronized void awaitDelivery(Target from, boolean answersWork) {
        while (answersWork && hold != null && from.equals(home)) {
            await(() -> hold == null, PATIENCE);
        }
    }

    synchronized void forget(Line line) {
        lines.remove(line);
        notifyAll();
    }

    private @Nullable Target current() {
        return hold != null && hold.diverted ? hold.standIn : home;
    }

    /** A pool may be just opening or testing a connection, and would back off if that failed. */
    private void retire(@Nullable Target target) {
        if (target != null) {
            await(() -> lines.stream().noneMatch(line -> line.isBusyWith(target)), LAST_WORDS);
            lines.forEach(line -> line.drop(target));
        }
    }

    private synchronized void await(BooleanSupplier condition, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized int port() {
        if (listener == null) {
            try {
                ServerSocket bound = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
                listener = bound;
                start(() -> accept(bound));
            } catch (IOException e) {
                throw new UncheckedIOException("cannot listen on a loopback port", e);
            }
        }
        return listener.getLocalPort();
    }

    private void accept(ServerSocket socket) {
        while (!socket.isClosed()) {
            try {
                Line line = new Line(this, socket.accept());
                lines.add(line);
                start(line::serve);
            } catch (IOException gone) {
                // Either the client has left already, or the port is closed.
            }
        }
    }

    /** It inherits no thread-local value, so it belongs to no one life of a simulated disk. */
    static void start(Runnable body) {
        Thread thread = new Thread(null, body, "miniwal relay", 0, false);
        thread.setDaemon(true);
        thread.start();
    }

    static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException closedAlready) {
            // It is of no more use either way.
        }
    }
}
