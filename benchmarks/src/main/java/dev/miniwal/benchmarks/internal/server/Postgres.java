package dev.miniwal.benchmarks.internal.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The real PostgreSQL whose programs are in a folder. */
public record Postgres(Path bin) implements Product {
    /** The server refuses to run as root, so root has this user run it. */
    private static final String UNPRIVILEGED = "nobody";

    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    /** Checks that the folder holds the release that the table names. */
    public void requireRelease(int major) throws IOException, InterruptedException {
        Path server = bin.resolve("postgres");
        if (!Files.isExecutable(server)
                || !Programs.run(List.of(server.toString(), "--version")).contains(") " + major + ".")) {
            throw new IOException(
                    "PostgreSQL " + major + " is not in " + bin + "; name its bin folder with --postgres");
        }
    }

    @Override
    public List<String> backUp(Path data) throws IOException {
        handOver(data);
        return Programs.command(asOwner("pg_basebackup"), "-D", data);
    }

    private static void handOver(Path data) throws IOException {
        if (ROOT) {
            Files.setOwner(
                    requireNonNull(data.getParent()),
                    data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(UNPRIVILEGED));
        }
    }

    @Override
    public void initialise(Path data) throws IOException, InterruptedException {
        handOver(data);
        Programs.run(Programs.command(asOwner("initdb"), "-D", data, "-U", "postgres", "-A", "trust", "--no-locale"));
    }

    @Override
    public List<String> serve(Path data, int port, List<String> settings) throws IOException {
        List<String> command =
                Programs.command(asOwner("postgres"), "-D", data, "-h", "127.0.0.1", "-p", port, "-k", "");
        return Programs.command(
                command, settings.stream().map(setting -> "--" + setting).toArray());
    }

    @Override
    public void kill(Path data, Process server) throws IOException, InterruptedException {
        Programs.run(Programs.command(asOwner("pg_ctl"), "stop", "-D", data, "-m", "immediate"));
    }

    @Override
    public String readyMessage() {
        return "ready to accept";
    }

    @Override
    public List<String> client(String name) {
        return List.of(bin.resolve(name).toString());
    }

    private List<String> asOwner(String name) throws IOException {
        List<String> prefix = ROOT ? List.of("runuser", "-u", UNPRIVILEGED, "--") : List.of();
        return Programs.command(prefix, bin.resolve(name).toRealPath());
    }
}
