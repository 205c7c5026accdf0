package dev.miniwal.benchmarks.internal.server;

import java.nio.file.Path;
import java.util.List;

/** miniwal as a user starts it, through its launcher. */
public record Miniwal(Path launcher, Postgres clients) implements Product {
    @Override
    public void initialise(Path data) {
        // serve initialises a missing directory.
    }

    @Override
    public List<String> backUp(Path data) {
        return Programs.command(client("pg_basebackup"), "-D", data);
    }

    @Override
    public List<String> serve(Path data, int port, List<String> settings) {
        List<String> command = Programs.command(List.of(), launcher, "serve", "-D", data, "-p", port);
        return Programs.command(
                command, settings.stream().map(setting -> "--set=" + setting).toArray());
    }

    @Override
    public void kill(Path data, Process server) {
        server.destroyForcibly();
    }

    @Override
    public String readyMessage() {
        return "miniwal is ready";
    }

    @Override
    public List<String> client(String name) {
        return clients.client(name);
    }
}
