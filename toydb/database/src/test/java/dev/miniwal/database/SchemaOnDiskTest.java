package dev.miniwal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.spi.check.IndexCheck;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.storage.spi.StorageCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What indexes, sequences, savepoints and temporary tables leave behind. */
class SchemaOnDiskTest extends WithDatabase {
    private void reopen() {
        database = Database.builder(directory)
                .set("fsync", "off")
                .set("wal_preallocate", "off")
                .open();
        connection = database.connect();
    }

    private void crash() {
        database.abandon();
        reopen();
    }

    private List<String> verify() {
        return StorageCheck.run(directory, record -> {}, IndexCheck::problems).damage();
    }

    private Path fileOf(String name) {
        return directory.resolve("base").resolve(rows("select $1::text::regclass::oid", name));
    }

    @Test
    void whatASavepointTookBackStaysGoneAfterACrash() {
        run("create table t (id int primary key, code int unique); insert into t values (1, 1)");
        run("begin; savepoint s; update t set code = 2; insert into t values (2, 1); alter table t add z int");
        run("rollback to s; insert into t values (3, 3); commit");
        crash();
        assertThat(rows("select * from t where code > 0")).isEqualTo("1|1\n3|3");
        assertThat(rows("select * from miniwal_check()")).isEmpty();
    }

    @Test
    void aCrashSkipsValuesOfASequenceAndRepeatsNone() {
        run("create sequence s increment -2; create table t (n bigint); select setval('s', -100)");
        run("insert into t select nextval('s') from generate_series(1, 40)");
        crash();
        assertThat(Long.parseLong(rows("select nextval('s')"))).isBetween(-250L, -182L);
    }

    @Test
    void aCrashLeavesNoTemporaryTable() {
        run("create temp table t (id int primary key, code int unique); insert into t values (1, 1); checkpoint");
        Path file = fileOf("t");
        assertThat(file).exists();
        crash();
        fails("42P01", "table t");
        run("checkpoint");
        assertThat(file).doesNotExist();
    }

    @Test
    void anIndexThatHasLostAWriteIsFound() throws IOException {
        run("create table t (id serial primary key, name text default now()); create index named on t (lower(name))");
        run("insert into t (name) values ('a'); checkpoint");
        Path index = fileOf("named");
        byte[] stale = Files.readAllBytes(index);
        run("insert into t (name) values ('b')");
        database.close();
        assertThat(verify()).isEmpty();

        Files.write(index, stale);
        assertThat(verify()).singleElement().asString().contains("named", "lacks the entry");
        reopen();
        assertThat(rows("select * from miniwal_check()")).contains("named", "lacks the entry");
    }

    @Test
    void aParentThatHasLostAWriteIsFound() throws IOException {
        run("create table parent (id int primary key); create table child (id int references parent); checkpoint");
        Path parent = fileOf("parent");
        byte[] stale = Files.readAllBytes(parent);
        run("insert into parent values (1); insert into child values (1)");
        database.close();
        Files.write(parent, stale);
        reopen();
        assertThat(rows("select * from miniwal_check()")).contains("child_id_fkey");
    }

    @Test
    void serializableAllowsNoWriteSkew() {
        run("create table duty (name text primary key, busy bool); insert into duty values ('a', true), ('b', true)");
        try (Connection other = database.connect()) {
            String leave = "begin isolation level serializable;"
                    + " update duty set busy = false where name = '%s' and (select count(*) from duty where busy) = 2";
            run(leave.formatted("a"));
            other.execute(leave.formatted("b"));
            other.execute("commit");
            fails("40001", "commit");
        }
        assertThat(rows("select name from duty where busy")).isEqualTo("a");
    }

    @Test
    void theStatementThatDoesNotFitFailsAlone() {
        database.close();
        database = Database.builder(directory)
                .set("fsync", "off")
                .set("total_work_mem", "8MB")
                .open();
        connection = database.connect();
        String sort = "select count(*) from (select g from generate_series(1, $1::int) g order by -g offset 1) s";
        for (int i = 0; i < 3; i++) {
            fails("53200", sort, 1_000_000);
            assertThat(rows(sort, 20_000)).isEqualTo("19999");
        }
    }
}
