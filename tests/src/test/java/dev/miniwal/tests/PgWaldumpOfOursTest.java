package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.EngineBuilder;
import dev.miniwal.engine.Transaction;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalListener;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL 18's own pg_waldump reads a log of ours that has been through everything. */
class PgWaldumpOfOursTest implements WalListener {
    private static final int SEGMENT = 1 << 20;

    @TempDir
    Path directory;

    private final Random random = new Random(1);
    private final List<String> recycledInto = new CopyOnWriteArrayList<>();

    @Test
    void pgWaldumpAgreesWithDumpOnEveryRecord() {
        Postgres postgres = Postgres.release(18);
        leaveRecycledSegments();

        Engine crashing = engine().set("wal_keep_size", "1GB").open();
        Lsn start = crashing.insertLsn();
        writeEveryKindOfRecord(crashing);
        // The ring holds the record's tail, and everything before it has had to be written.
        emit(crashing.newTransaction(), "torn", 3 * SEGMENT / 2);
        crashing.abandon();

        Lsn end;
        List<String> spanned;
        try (Engine recovered = engine().set("wal_keep_size", "1GB").open()) {
            writeEveryKindOfRecord(recovered);
            end = recovered.segments().switchNow();
            spanned = List.of(
                    recovered.segments().nameOf(start), recovered.segments().nameOf(end));
        }

        String theirs = postgres.program("pg_waldump")
                .with("-p", directory, "-s", start, "-e", end)
                .run()
                .success();
        String ours =
                Miniwal.run("dump", "-p", directory, "-s", start, "-e", end).success();

        Dumps.assertAgree(ours, theirs);
        assertThat(typesIn(ours)).isEqualTo(typesIn(theirs));
        assertThat(typesIn(theirs))
                .contains("MESSAGE", "COMMIT", "ABORT", "SWITCH", "CHECKPOINT_REDO", "CHECKPOINT_ONLINE")
                .contains("CHECKPOINT_SHUTDOWN", "OVERWRITE_CONTRECORD");
        assertThat(ours).contains("\"longer than a segment\"").doesNotContain("\"torn\"");
        assertThat(recycledInto).anySatisfy(name -> assertThat(name).isStrictlyBetween(spanned.get(0), spanned.get(1)));
    }

    @Test
    void pgWaldumpRestoresCompressedImagesAsWeDo(@TempDir Path saved) throws IOException {
        Postgres postgres = Postgres.release(18);
        Miniwal.init(directory);
        String out = Miniwal.run(
                        "sql",
                        "-Atq",
                        "-D",
                        directory,
                        "--set",
                        "wal_compression=lz4",
                        "--set",
                        "wal_keep_size=1GB",
                        "-c",
                        "create table t (id int primary key); insert into t select generate_series(1, 100)",
                        "-c",
                        "checkpoint",
                        "-c",
                        "insert into t values (0)",
                        "-c",
                        "select start_lsn, block_fpi_length, encode(block_fpi_data, 'hex') from pg_get_wal_block_info((select redo_lsn from pg_control_checkpoint()), pg_current_wal_flush_lsn()) where 'COMPRESS_LZ4' = any(block_fpi_info)")
                .success();
        String[] ours = out.strip().split("\\|");

        postgres.program("pg_waldump")
                .with("-p", directory, "-s", ours[0], "-n", 1, "--save-fullpage=" + saved)
                .run()
                .success();

        assertThat(Integer.parseInt(ours[1])).isLessThan(2000);
        assertThat(saved.toFile().listFiles())
                .singleElement()
                .satisfies(
                        page -> assertThat(page).hasBinaryContent(HexFormat.of().parseHex(ours[2])));
    }

    @Test
    void pgWaldumpReadsRecordsOfRegisteredTypes() {
        Postgres postgres = Postgres.release(18);
        Miniwal.run("demo", "-D", directory, "--set", "wal_keep_size=1GB").success();
        Path first = directory.resolve("pg_wal/000000010000000000000001");
        String last = "000000010000000000000003";

        String theirs = postgres.program("pg_waldump").with(first, last).run().success();

        Dumps.assertAgree(Miniwal.run("dump", first, last).success(), theirs);
        assertThat(theirs).contains("rmgr: custom128");
    }

    private void leaveRecycledSegments() {
        try (Engine engine = engine().open()) {
            Transaction transaction = engine.newTransaction();
            for (int i = 0; i < 200; i++) {
                emit(transaction, "an earlier life", SEGMENT / 50);
                transaction.commit();
            }
        }
    }

    private void writeEveryKindOfRecord(Engine engine) {
        Transaction transaction = engine.newTransaction();
        for (int i = 0; i < 300; i++) {
            emit(transaction, "crosses pages", random.nextInt(i % 2 == 0 ? 300 : 12_000));
            if (i % 10 == 0) {
                transaction.abort();
            }
            transaction.commit();
        }
        engine.segments().switchNow();
        emit(transaction, "longer than a segment", SEGMENT + 1);
        engine.checkpoint();
        transaction.commit();
    }

    private void emit(Transaction transaction, String prefix, int length) {
        byte[] content = new byte[length];
        random.nextBytes(content);
        transaction.emitMessage(true, prefix, content);
    }

    private EngineBuilder engine() {
        return Engine.builder(directory)
                .segmentMegabytes(1)
                .set("wal_buffers", "64kB")
                .listener(this);
    }

    @Override
    public void recycled(String oldName, String newName) {
        recycledInto.add(newName);
    }

    private static List<String> typesIn(String dump) {
        return dump.lines()
                .map(line -> line.split(", desc: ", 2)[1].split(" ", 2)[0])
                .toList();
    }
}
