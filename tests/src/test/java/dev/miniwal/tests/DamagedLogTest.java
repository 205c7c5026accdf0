package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.Transaction;
import dev.miniwal.wal.Lsn;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What each command says of a log that crashed and was then hurt. */
class DamagedLogTest {
    private static final int SEGMENT = 1 << 20;
    private static final int COMMITS = 40;
    private static final String SECOND = "000000010000000000000002";

    @TempDir
    Path scratch;

    private Path data;
    private Path victim;

    /** Where each transaction's message starts. They fill segments 1 to 4. */
    private final List<Lsn> messages = new ArrayList<>();

    enum Harm {
        FLIPPED_BIT,
        GARBAGE_LENGTH,
        MISSING_SEGMENT,
        SHORT_SEGMENT,
        FOREIGN_SEGMENT
    }

    @BeforeEach
    void crash() {
        data = writeAndCrash(scratch.resolve("data"));
        victim = data.resolve("pg_wal").resolve(SECOND);
    }

    @ParameterizedTest
    @EnumSource
    void damageIsRefusedUntilItIsSalvaged(Harm harm) throws IOException {
        inflict(harm);
        Map<Path, Integer> damaged = Directories.fingerprint(data);

        for (String command : List.of("verify", "dump", "sql")) {
            assertThat(command(command).refusal())
                    .contains(SECOND, "salvage")
                    .containsPattern("damaged at 0/\\p{XDigit}+");
        }
        Program.Outcome preview = command("salvage");
        assertThat(preview.refusal()).contains("--yes");
        assertThat(preview.out()).contains(SECOND).containsPattern("[1-9]\\d* intact commits");
        assertThat(Directories.fingerprint(data)).isEqualTo(damaged);

        Miniwal.run("salvage", "-D", data, "--yes").success();

        assertThat(Directories.fingerprint(data.resolve("salvaged")).values())
                .contains(damaged.get(Path.of("pg_wal/000000010000000000000004")));
        command("verify").success();
        command("dump").success();
        command("sql").success();
        command("dump").success();
        assertThat(command("salvage").success()).contains("nothing to salvage");
    }

    @Test
    void aTornTailIsRepairedUnaided() throws IOException {
        Lsn last = messages.get(COMMITS - 1);
        flip(data.resolve("pg_wal/000000010000000000000004"), last.value() % SEGMENT + 100, 1);

        assertThat(command("verify").success()).contains("sound", "to " + last);
        assertThat(command("dump").err()).contains("The log ends at " + last, "wrong checksum");
        assertThat(command("salvage").success()).contains("nothing to salvage");
        command("sql").success();
    }

    @Test
    void dumpDoesNotTakeAHoleInCopiedSegmentsForTheEnd() throws IOException {
        inflict(Harm.FLIPPED_BIT);
        Path copies = Directories.copy(data.resolve("pg_wal"), scratch.resolve("copies"));
        assertThat(Miniwal.run("dump", "-p", copies).refusal()).contains(SECOND, "the log goes on at 0/300000");
    }

    @Test
    void aKillDuringSalvageLeavesWorkThatTheNextTryFinishes() throws IOException {
        inflict(Harm.FLIPPED_BIT);
        Map<Path, Integer> damaged = Directories.fingerprint(data);
        for (String sign : List.of("salvaged", "pg_wal/000000010000000000000003")) {
            Path copy = Directories.copy(
                    data, Files.createTempDirectory(scratch, "try").resolve("data"));
            boolean existed = Files.exists(copy.resolve(sign));

            Miniwal.jar("salvage", "-D", copy, "--yes").killWhen(() -> Files.exists(copy.resolve(sign)) != existed);

            Miniwal.run("salvage", "-D", copy, "--yes").success();
            assertThat(Miniwal.sql(copy, "select 1")).isEqualTo("1");
            assertThat(Directories.fingerprint(copy.resolve("salvaged")).values())
                    .contains(
                            damaged.get(Path.of("pg_wal", SECOND)),
                            damaged.get(Path.of("pg_wal/000000010000000000000003")));
        }
    }

    @Test
    void aRunningDirectoryIsNeverCalledDamaged() {
        AtomicBoolean done = new AtomicBoolean();
        try (Engine engine = Engine.builder(data)
                .set("min_wal_size", "2MB")
                .set("max_wal_size", "4MB")
                .set("checkpoint_warning", "0")
                .set("log_checkpoints", "off")
                .open()) {
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
                Transaction transaction = engine.newTransaction();
                while (!done.get()) {
                    commit(transaction, 20_000);
                }
            });
            try {
                for (int look = 0; !writer.isDone() && (look < 40 * Miniwal.EFFORT || Files.exists(victim)); look++) {
                    command("verify").success();
                    command("dump").success();
                    command("controldata").success();
                }
            } finally {
                done.set(true);
                writer.join();
            }
        }
    }

    private Program.Outcome command(String name) {
        return name.equals("sql") ? Miniwal.run(name, "-D", data, "-c", "select 1") : Miniwal.run(name, "-D", data);
    }

    private Path writeAndCrash(Path directory) {
        Engine engine = Engine.builder(directory).segmentMegabytes(1).open();
        Transaction transaction = engine.newTransaction();
        for (int i = 0; i < COMMITS; i++) {
            messages.add(engine.insertLsn());
            commit(transaction, 90_000);
        }
        engine.abandon();
        return directory;
    }

    private static void commit(Transaction transaction, int length) {
        transaction.emitMessage(true, "filler", new byte[length]);
        transaction.commit();
    }

    private void inflict(Harm harm) throws IOException {
        long offset = messages.get(15).value() % SEGMENT;
        switch (harm) {
            case FLIPPED_BIT -> flip(victim, offset + 100, 1);
            case GARBAGE_LENGTH -> flip(victim, offset + 3, 0x3F);
            case MISSING_SEGMENT -> Files.delete(victim);
            case SHORT_SEGMENT -> {
                try (RandomAccessFile file = new RandomAccessFile(victim.toFile(), "rw")) {
                    file.setLength(offset);
                }
            }
            case FOREIGN_SEGMENT ->
                Files.copy(
                        writeAndCrash(scratch.resolve("other"))
                                .resolve("pg_wal")
                                .resolve(SECOND),
                        victim,
                        StandardCopyOption.REPLACE_EXISTING);
        }
    }

    private static void flip(Path segment, long offset, int bits) throws IOException {
        byte[] bytes = Files.readAllBytes(segment);
        bytes[(int) offset] ^= (byte) bits;
        Files.write(segment, bytes);
    }
}
