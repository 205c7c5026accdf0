package dev.miniwal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.engine.Engine;
import dev.miniwal.storage.spi.Storage;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.storage.spi.lock.LockMode;
import org.junit.jupiter.api.Test;

/** A salvage can keep a row of the catalog, and lose another that it names. */
class LostDefinitionsTest extends WithDatabase {
    private void lose(String label) {
        close();
        try (Storage storage = Storage.open(Engine.builder(directory).set("fsync", "off"))) {
            StorageSession session = storage.newSession(() -> {});
            assertThat(storage.namesAtStart()).contains(label);
            session.lock(label, LockMode.ACCESS_EXCLUSIVE, true);
            session.undefine(label);
            session.commit(storage.engine().settings());
        }
        open();
    }

    @Test
    void aTableWhoseIndexIsLostSaysSoAndCanBeDropped() {
        run("create table t (n int); create index by_n on t (n)");
        lose("index by_n");

        assertThat(fails("XX001", "insert into t values (1)")).hasMessageContaining("lost in a salvage");

        run("drop table t; create table t (n int); create index by_n on t (n); insert into t values (1)");
        assertThat(rows("select * from miniwal_check()")).isEmpty();
    }

    @Test
    void truncatingItMakesTheIndexAgain() {
        run("create table t (n int); create index by_n on t (n)");
        lose("index by_n");

        run("truncate t; insert into t values (1)");

        assertThat(rows("select n from t where n = 1")).isEqualTo("1");
        assertThat(rows("select * from miniwal_check()")).isEmpty();
    }

    @Test
    void aTableWhoseParentIsLostRefusesRowsAndCanBeDropped() {
        run("create table parent (id int primary key); create table child (parent int references parent)");
        lose("parent");

        assertThat(fails("XX001", "insert into child values (1)")).hasMessageContaining("lost in a salvage");

        run("drop table child");
        fails("42P01", "table child");
    }
}
