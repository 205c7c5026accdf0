package dev.miniwal.storage.spi;

import static dev.miniwal.storage.spi.Client.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.engine.Engine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A seeded scheduler switches threads only at waits. Here they truly overlap, on real files, and are interrupted. */
class RealThreadsTest {
    private static final int ROWS = 300;
    private static final int THREADS = 4;
    private static final int ROUNDS = 500 * Site.EFFORT;

    @Test
    void noIncrementIsLost(@TempDir Path directory) throws Exception {
        Storage storage = open(directory);
        new Client(storage).create().fill(0, ROWS, counter(0)).commit();
        List<Callable<Object>> jobs = new ArrayList<>();
        for (int seed = 0; seed < THREADS; seed++) {
            Random random = new Random(seed);
            jobs.add(Executors.callable(() -> increment(storage, random)));
        }
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            for (Future<Object> job : threads.invokeAll(jobs)) {
                job.get();
            }
        } finally {
            threads.shutdown();
            storage.engine().abandon();
        }

        try (Storage recovered = open(directory)) {
            assertThat(total(new Client(recovered))).isEqualTo(2 * THREADS * ROUNDS);
        }
        assertThat(StorageCheck.run(directory, record -> {}).damage()).isEmpty();
    }

    private static void increment(Storage storage, Random random) {
        Client client = new Client(storage);
        for (int round = 0; round < ROUNDS; round++) {
            Thread.currentThread().interrupt();
            for (int row : new int[] {random.nextInt(2), 2 + random.nextInt(ROWS - 2)}) {
                client.update(key(row), old -> counter(Integer.parseInt(old.strip()) + 1));
            }
            client.commit();
            if (random.nextInt(50) == 0) {
                assertThat(total(client)).isEven();
                storage.engine().checkpoint();
            }
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    private static String counter(int value) {
        return value + " ".repeat(value % 7 == 6 ? 9000 : 900);
    }

    private static int total(Client client) {
        return client.rows().values().stream()
                .mapToInt(row -> Integer.parseInt(row.strip()))
                .sum();
    }

    private static Storage open(Path directory) {
        return Storage.open(Engine.builder(directory)
                .segmentMegabytes(1)
                .set("shared_buffers", "128kB")
                .set("fsync", "off"));
    }
}
