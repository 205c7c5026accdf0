package dev.miniwal.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.wal.Lsn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the tables write, as the commands, SQL and PostgreSQL 18's own pg_waldump read it. */
class TableRecordsTest {
    @TempDir
    Path directory;

    private Lsn start;
    private Lsn end;
    private List<String> wordsInSql;

    @BeforeEach
    void writeEveryKindOfRecord() {
        try (Database database = Database.builder(directory)
                        .segmentMegabytes(1)
                        .set("wal_keep_size", "1GB")
                        .open();
                Connection sql = database.connect()) {
            start = database.engine().insertLsn();
            sql.execute("create table accounts (id int primary key, note text)");
            sql.execute("create table visits (town text, day int, primary key (town, day))");
            sql.execute("insert into visits values ('north', 3)");
            sql.execute("insert into accounts select n, repeat('x', 500) from generate_series(1, 100) n");
            sql.execute("checkpoint");
            sql.execute("update accounts set note = repeat('long', 5000) where id = 7");
            sql.execute("delete from accounts where id > 5");
            sql.execute("drop table visits");
            end = database.engine().segments().switchNow();
            wordsInSql = sql
                    .query(
                            "select record_type || ' ' || description from pg_get_wal_records_info($1, $2) where resource_manager = 'custom129'",
                            start,
                            end)
                    .stream()
                    .map(row -> row.getString(0))
                    .toList();
        }
    }

    private String dump(Object... flags) {
        return Miniwal.run(Stream.concat(Stream.of("dump", "-p", directory, "-s", start, "-e", end), Stream.of(flags))
                        .toArray())
                .success();
    }

    @Test
    void dumpAndSqlDescribeThemInWords() {
        assertThat(wordsInSql)
                .contains(
                        "SEQUENCE advance a sequence of the catalog",
                        "CREATE create the file of accounts",
                        "INSERT insert into the catalog, table accounts",
                        "INSERT insert into accounts, key 7",
                        "INSERT insert into visits, key ('north', 3)",
                        "NEW_ROOT add a level to accounts",
                        "SPLIT split a page of accounts",
                        "LOCK lock a row of accounts, key 7",
                        "UPDATE update accounts, key 7",
                        "OVERFLOW store part of a long row of accounts, key 7",
                        "DELETE delete from accounts, key 100",
                        "PRUNE prune a page of accounts",
                        "FREE free pages of accounts",
                        "REMOVE remove the file of visits, file 16385");
        assertThat(dump("-r", "custom129").lines().map(line -> line.replaceAll(".*, desc: |, blkref .*", "")))
                .isEqualTo(wordsInSql);
    }

    @Test
    void pgWaldumpShowsOurBlockReferencesAndPageImages(@TempDir Path images) throws IOException {
        Program waldump = Postgres.release(18).program("pg_waldump").with("-p", directory, "-s", start, "-e", end);

        String theirs = waldump.with("-b", "--save-fullpage", images).run().success();

        Dumps.assertAgree(dump("-b"), theirs);
        assertThat(theirs).containsPattern("blkref #0: rel 1663/5/16384 fork main blk 2 \\(FPW\\); hole: offset: \\d+");
        try (Stream<Path> saved = Files.list(images)) {
            assertThat(saved.filter(image -> image.toString().endsWith(".1663.5.16384.2_main")))
                    .singleElement()
                    .satisfies(image -> assertThat(Files.readString(image, ISO_8859_1))
                            .hasSize(8192)
                            .contains("x".repeat(500)));
        }
    }

    @Test
    void verifyAndSqlNameADamagedPage() throws IOException {
        assertThat(Miniwal.run("verify", "-D", directory).success())
                .containsPattern("tables are sound: \\d+ pages in 2 files");
        Path file = directory.resolve("base/16384");
        byte[] content = Files.readAllBytes(file);
        content[8192 + 8000] ^= 1;
        Files.write(file, content);

        Program.Outcome verify = Miniwal.run("verify", "-D", directory);

        String damage = "invalid page in block 1 of file \"" + file + "\": its checksum is wrong";
        assertThat(verify.refusal()).contains("the tables are damaged in 1 place");
        assertThat(verify.out()).contains(damage);
        assertThat(Miniwal.run("sql", "-D", directory, "-c", "select * from accounts")
                        .refusal())
                .contains(damage);
    }

    @Test
    void verifyFindsNoDamageInADirectoryThatIsHardAtWork() {
        try (Database database = Database.builder(directory)
                        .set("shared_buffers", "128kB")
                        .set("fsync", "off")
                        .open();
                Connection sql = database.connect()) {
            CompletableFuture<Void> work = CompletableFuture.runAsync(() -> {
                for (int round = 0; round < 20 * Miniwal.EFFORT; round++) {
                    sql.execute(
                            "insert into accounts select n * 7919 % 1000 + 10, repeat('x', 500) from generate_series(1, 1000) n");
                    sql.execute(round % 3 == 0 ? "checkpoint" : "select 1");
                    sql.execute(round % 2 == 0 ? "truncate accounts" : "delete from accounts");
                }
            });
            do {
                assertThat(Miniwal.run("verify", "-D", directory).success()).contains("The tables are sound");
            } while (!work.isDone());
            work.join();
        }
    }
}
