package dev.miniwal.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import dev.miniwal.simdisk.SimDisk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A served database on a simulated disk, fresh for each test. */
@Timeout(120)
abstract class WithServer {
    final SimDisk disk = SimDisk.create(1);
    final Path directory = disk.root().resolve("data");
    private final List<WireClient> clients = new ArrayList<>();

    Database database;
    Server server;

    @BeforeEach
    void start() {
        database = builder().open();
        server = Server.start(database);
    }

    @AfterEach
    void stop() {
        clients.forEach(WireClient::close);
        server.close();
        database.abandon();
    }

    Database.Builder builder() {
        return Database.builder(directory).segmentMegabytes(1);
    }

    void restartWith(String setting, String value) {
        database.close();
        database = builder().set(setting, value).open();
        server.serve(database);
    }

    /** A client that has sent nothing yet. */
    WireClient stranger() {
        clients.add(new WireClient(server.port()));
        return clients.get(clients.size() - 1);
    }

    WireClient client() {
        WireClient client = stranger();
        assertThat(client.login()).endsWith("ready I");
        return client;
    }

    /** Starts a statement that runs for an hour, and returns once the server is surely in it. */
    static void startSleeping(WireClient client) {
        // A first row too long for the server's buffer is sent before the second is made.
        client.send(WireClient.message(
                'Q', "select repeat('x', 100000), pg_sleep(3600 * n) from generate_series(0, 1) as n"));
        assertThat(client.reply()).startsWith("columns");
        assertThat(client.reply()).startsWith("row");
    }
}
