package dev.miniwal.server.internal.listen;

import static dev.miniwal.server.internal.wire.Condition.ADMIN_SHUTDOWN;

import dev.miniwal.database.Database;
import dev.miniwal.database.spi.ServerSettings;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.server.internal.login.Scram;
import dev.miniwal.server.internal.wire.CancelKey;
import dev.miniwal.server.internal.wire.Replies;
import dev.miniwal.wal.host.Scheduler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Accepts the clients of one open database, starts a {@link ServedClient} for each, and between them keeps the clock for all.
 *
 * <p>The listening socket outlives it. After a crash a new postmaster takes that over, so the port is never free for
 * another program to take, and every thread that touches the recovered database descends from the one that recovered it.
 */
public final class Postmaster {
    private static final Logger LOG = Loggers.of(Postmaster.class);
    /** Looked up early, since loading a class needs memory and a pause may be for want of it. */
    private static final Scheduler SCHEDULER = Scheduler.system();

    private static final int TICK_MILLIS = 50;
    private static final int NO_TIMEOUT = 0;
    private static final long STOP_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** Beyond twice {@code max_connections}: room for logins and cancel requests when that is small. */
    private static final int SPARE_SOCKETS = 32;

    private record Running(ServedClient backend, Thread thread) {}

    private final @Nullable ServerSocketChannel listener;

    /** Clients in this JVM, which come by no port. */
    private final Queue<Socket> offered = new ConcurrentLinkedQueue<>();

    /** Unlike a blocking accept, its wait can be ended without closing the socket. */
    private final Selector arrivals;

    private final Admission admission;
    private final Map<CancelKey, Running> backends = new ConcurrentHashMap<>();
    private final RandomGenerator secrets;
    private final Thread thread;
    private volatile boolean stopping;
    private int lastId;

    private Postmaster(@Nullable ServerSocketChannel listener, Admission admission) throws IOException {
        this.listener = listener;
        this.arrivals = Selector.open();
        if (listener != null) {
            listener.configureBlocking(false).register(arrivals, SelectionKey.OP_ACCEPT);
        }
        this.admission = admission;
        // With no port, no stranger can guess at a key, and the JVM need not load its cryptography.
        this.secrets = listener == null ? new Random() : new SecureRandom();
        this.thread = daemon("miniwal postmaster", this::run);
    }

    /** With no database, it tells each client to come back later. */
    public static Postmaster start(
            @Nullable ServerSocketChannel listener, @Nullable Database database, @Nullable Scram password) {
        try {
            Postmaster postmaster = new Postmaster(listener, new Admission(database, password));
            postmaster.thread.start();
            return postmaster;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes the server's end of a socket as if the listener had accepted it. It must not be called after {@link #stop}. */
    public void offer(Socket socket) {
        offered.add(socket);
        arrivals.wakeup();
    }

    /** Ends every connection, and waits for their threads. It does not wait for ever for one that the engine holds. */
    public void stop() {
        stop(() -> {});
    }

    /** The same, but the standbys stay until {@code last} has run. */
    public void stop(Runnable last) {
        stopping = true;
        ServedClient.quietly(arrivals);
        SCHEDULER.join(thread);
        offered.forEach(ServedClient::quietly);
        try {
            last.run();
        } finally {
            dismiss(ServedClient::isReplicating);
        }
    }

    private void run() {
        while (!stopping) {
            try {
                accept();
                supervise();
            } catch (OutOfMemoryError heapIsFull) {
                // Whoever filled it fails too and lets go. Without this thread, no client would be answered again.
                pause(TICK_MILLIS);
            }
        }
        dismiss(backend -> !backend.isReplicating());
    }

    private void dismiss(Predicate<ServedClient> chosen) {
        SqlException reason = ADMIN_SHUTDOWN.error("terminating connection because the server is stopping");
        Supplier<Stream<ServedClient>> left =
                () -> backends.values().stream().map(Running::backend).filter(chosen);
        left.get().forEach(backend -> backend.dismiss(reason));
        long since = System.nanoTime();
        while (left.get().findAny().isPresent() && System.nanoTime() - since < STOP_PATIENCE_NANOS) {
            pause(1);
            supervise();
        }
    }

    private void accept() {
        try {
            arrivals.select(ready -> {}, backends.isEmpty() ? NO_TIMEOUT : TICK_MILLIS);
            while (!offered.isEmpty()) {
                welcome(offered.remove());
            }
            SocketChannel client = listener == null ? null : listener.accept();
            if (client != null) {
                welcome(client.socket());
            }
        } catch (ClosedSelectorException | ClosedChannelException serverIsStopping) {
            stopping = true;
        } catch (IOException e) {
            LOG.warn("cannot accept a connection: {}", e.getMessage());
            pause(TICK_MILLIS);
        }
    }

    private void welcome(Socket socket) {
        CancelKey key = new CancelKey(++lastId, secrets.nextInt());
        try {
            if (backends.size() < 2 * admission.limit(ServerSettings.MAX_CONNECTIONS) + SPARE_SOCKETS) {
                ServedClient backend = new ServedClient(socket, key, admission, this::cancel);
                Thread own = daemon("miniwal backend " + key.id(), backend);
                backends.put(key, new Running(backend, own));
                own.start();
                return;
            }
            Replies refusal = new Replies(socket.getOutputStream());
            refusal.fatal(admission.full());
            refusal.flush();
        } catch (IOException | OutOfMemoryError e) {
            LOG.warn("cannot serve a new connection: {}", e.getMessage());
        }
        ServedClient.quietly(socket);
    }

    private void supervise() {
        backends.values().removeIf(running -> !running.thread.isAlive());
        backends.values().forEach(running -> running.backend.supervise());
    }

    private void cancel(CancelKey key) {
        Running target = backends.get(key);
        if (target != null) {
            target.backend.cancel();
        }
    }

    private static void pause(int millis) {
        SCHEDULER.park(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    private static Thread daemon(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        return thread;
    }
}
