package dev.miniwal.benchmarks.internal.server;

import dev.miniwal.benchmarks.internal.trial.Stopwatch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A server's process, on a free loopback port. Closing it kills it. */
final class RunningServer implements AutoCloseable {
    private static final long START_TIMEOUT_MILLIS = 120_000;

    private final Product product;
    private final Path home;
    private final int port;
    private final Process process;

    private RunningServer(Product product, Path home, List<String> settings) throws IOException {
        this.product = product;
        this.home = home;
        this.port = freePort();
        this.process = Programs.describe(product.serve(data(home), port, settings))
                .redirectOutput(log().toFile())
                .start();
    }

    /** Serves the data under a folder, which is made first if the folder has none. Returns when clients may come. */
    static RunningServer start(Product product, Path home, String... settings)
            throws IOException, InterruptedException {
        if (!Files.exists(data(home))) {
            product.initialise(data(home));
        }
        RunningServer server = new RunningServer(product, home, List.of(settings));
        server.awaitReady();
        return server;
    }

    private void awaitReady() throws IOException, InterruptedException {
        Stopwatch waiting = Stopwatch.start();
        while (!Files.readString(log()).contains(product.readyMessage())) {
            if (process.waitFor(5, TimeUnit.MILLISECONDS) || waiting.millis() > START_TIMEOUT_MILLIS) {
                process.destroy();
                throw new IOException("the server did not start:\n" + Files.readString(log()));
            }
        }
    }

    /** Makes a standby of this server under a folder, for {@link #start}. */
    void backUpTo(Path other) throws IOException, InterruptedException {
        Programs.run(Programs.command(
                product.backUp(data(other)),
                "-h",
                "127.0.0.1",
                "-p",
                port,
                "-U",
                "postgres",
                "-R",
                "-c",
                "fast",
                "-C",
                "-S",
                "standby"));
    }

    String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres";
    }

    String query(String sql) throws IOException, InterruptedException {
        return client("psql", "-XAtqc", sql);
    }

    String client(String name, Object... arguments) throws IOException, InterruptedException {
        List<String> connected =
                Programs.command(product.client(name), "-h", "127.0.0.1", "-p", port, "-U", "postgres");
        return Programs.run(Programs.command(connected, arguments));
    }

    /** The time on a processor, so far, of every live thread of the server and its children. Linux only. */
    long processorNanos() throws IOException {
        long total = 0;
        for (ProcessHandle member : Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList()) {
            try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/" + member.pid(), "task"))) {
                for (Path thread : threads) {
                    total += Long.parseLong(
                            Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]);
                }
            }
        }
        return total;
    }

    @Override
    public void close() throws IOException {
        try {
            product.kill(data(home), process);
            process.waitFor();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            process.destroy();
        }
    }

    private Path log() {
        return home.resolve("server.log");
    }

    private static Path data(Path home) {
        return home.resolve("data");
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
