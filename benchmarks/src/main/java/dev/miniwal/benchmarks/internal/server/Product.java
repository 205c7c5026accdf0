package dev.miniwal.benchmarks.internal.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A server that speaks PostgreSQL's protocol, and the commands that work it. */
public interface Product {
    /** Makes the directory {@code data}, whose parent exists, unless {@link #serve} does that by itself. */
    void initialise(Path data) throws IOException, InterruptedException;

    /** The command that makes the directory {@code data} a standby, less the server to connect to. */
    List<String> backUp(Path data) throws IOException;

    /** The command that serves a directory on a loopback port. Each setting is {@code name=value}. */
    List<String> serve(Path data, int port, List<String> settings) throws IOException;

    /** Ends a server that was started by {@link #serve}, with no checkpoint. */
    void kill(Path data, Process server) throws IOException, InterruptedException;

    /** What the server prints once it takes connections. */
    String readyMessage();

    /** The command of one of PostgreSQL's clients, such as {@code psql}. */
    List<String> client(String name);
}
