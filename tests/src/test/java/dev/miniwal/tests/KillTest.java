package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.cli.internal.demo.Ledger;
import dev.miniwal.cli.internal.demo.News;
import dev.miniwal.cli.internal.demo.News.Kind;
import dev.miniwal.cli.internal.demo.TellersProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SIGKILL, again and again, with no clean stop in between. */
class KillTest {
    private static final int KILLS = 50 * Miniwal.EFFORT;

    /** Each process has ids of its own, so that no later transfer can stand in for a lost one. */
    private static final long IDS_PER_PROCESS = 1_000_000_000;

    private final Random random = new Random(1);
    private final List<News> news = new ArrayList<>();
    private final List<Long> acknowledged = new ArrayList<>();

    @Test
    void everyAcknowledgedCommitIsInTheLedgerExactlyOnce(@TempDir Path directory) throws IOException {
        for (int kill = 0; kill < KILLS; kill++) {
            try (TellersProcess tellers =
                    new TellersProcess(directory, kill * IDS_PER_PROCESS, settings(), this::hear)) {
                awaitARandomMoment(tellers);
                tellers.kill();
                acknowledged.addAll(tellers.acknowledged());
            }
        }

        Ledger ledger = new Ledger();
        ledger.engine(directory, Map.of()).open().close();
        Ledger.Audit audit = ledger.audit(acknowledged);

        assertThat(audit.passed()).as("%s", audit).isTrue();
        assertThat(acknowledged).hasSizeGreaterThan(1000);
        assertThat(news).filteredOn(item -> item.kind() == Kind.RECYCLED).hasSizeGreaterThan(5);
        assertThat(directory.resolve("pg_wal/000000010000000000000001")).doesNotExist();
    }

    /** Among commits, in a checkpoint's clean-up, or in the start-up that recovers from the last kill. */
    private void awaitARandomMoment(TellersProcess tellers) throws IOException {
        switch (random.nextInt(5)) {
            case 0 -> {
                tellers.await(1, Kind.OPENING);
                LockSupport.parkNanos(random.nextLong(700_000_000));
            }
            case 1 -> tellers.await(random.nextInt(1, 3), Kind.CHECKPOINTED);
            default -> tellers.await(random.nextInt(1, 800), Kind.ACKNOWLEDGED);
        }
        LockSupport.parkNanos(random.nextLong(1_000_000));
    }

    private Map<String, String> settings() {
        return Map.of(
                "wal_buffers", anyOf("32kB", "-1"),
                "wal_init_zero", anyOf("on", "off"),
                "wal_recycle_batch", anyOf("on", "off"),
                "wal_preallocate", anyOf("auto", "checkpoint", "off"),
                "wal_sync_method", anyOf("fdatasync", "fsync", "open_datasync", "open_sync"));
    }

    private String anyOf(String... values) {
        return values[random.nextInt(values.length)];
    }

    private void hear(News item) {
        if (item.kind() == Kind.OTHER) {
            System.err.println(item.text());
        } else if (item.kind() != Kind.ACKNOWLEDGED) {
            news.add(item);
        }
    }
}
