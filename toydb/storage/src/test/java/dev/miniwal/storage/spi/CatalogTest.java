package dev.miniwal.storage.spi;

import static dev.miniwal.storage.spi.Client.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CatalogTest extends WithTable {
    @Test
    void aNewTableIsItsCreatorsAloneUntilTheCommit() {
        ann.on("new").create().insert("a", "1");

        assertThat(bob.on("new").table()).isNull();
        assertThat(bob.tableNames()).containsExactly("t");
        var rival = site.meanwhile(() -> cyd.on("new").tryCreate());
        ann.commit();

        assertThat(rival.result()).isNull();
        cyd.abort();
        assertThat(bob.tableNames()).containsExactly("new", "t");
        assertThat(bob.rows()).isEqualTo(Map.of("a", "1"));
    }

    @Test
    void createTruncateAndDropAreRolledBack() {
        ann.insert("a", "1").commit();

        ann.truncate()
                .insert("b", "2")
                .drop()
                .create()
                .insert("c", "3")
                .on("new")
                .create()
                .abort();

        assertThat(bob.tableNames()).containsExactly("t");
        assertThat(bob.definitions().get("t")).isEqualTo(bytes("definition"));
        assertThat(bob.rows()).isEqualTo(Map.of("a", "1"));
    }

    @Test
    void aReplacedTableCanBeCopiedFrom() {
        ann.insert("a", "1");
        StoredTable old = ann.open(LockMode.ACCESS_EXCLUSIVE);
        ann.session.replace(old, bytes("keyed"), false);

        assertThat(Client.rest(old.scan(ann.session.snapshot(), new byte[0], null)))
                .isEqualTo(Map.of("a", "1"));
        assertThat(ann.rows()).isEmpty();
    }

    @Test
    void aCommittedTruncateRemovesTheOldFileAtOnceAndSurvivesACut() {
        int old = ann.fill(0, 1000, "x".repeat(300)).commit().table().id();
        assertThat(site.file(old)).exists();

        ann.truncate().insert("a", "1").commit();

        assertThat(site.file(old)).doesNotExist();
        site.cutPowerAndRecover(Survival.NOTHING);
        assertThat(site.connect().rows()).isEqualTo(Map.of("a", "1"));
    }

    @Test
    void aFileThatCouldNotBeDeletedGoesAtTheNextCheckpoint() {
        int old = ann.fill(0, 1000, "x".repeat(300)).commit().table().id();
        site.disk.inject(When.delete("base/" + old), Fault.ioError());

        ann.drop().commit();

        assertThat(site.file(old)).exists();
        site.engine().checkpoint();
        assertThat(site.file(old)).doesNotExist();
    }

    @Test
    void theFileOfATableThatNeverCommittedGoesAtTheNextStart() {
        int file = ann.on("new").create().insert("a", "1").table().id();
        site.engine().checkpoint();
        assertThat(site.file(file)).exists();

        site.cutPowerAndRecover(Survival.NOTHING);

        assertThat(site.file(file)).doesNotExist();
        assertThat(site.connect().on("new").create().table().id()).isGreaterThan(file);
    }

    @Test
    void aSequenceIgnoresRollbacksAndSkipsNothingOverACleanStop() {
        assertThat(ann.table().nextValue(7)).isEqualTo(1);
        assertThat(ann.abort().table().nextValue(7)).isEqualTo(2);
        assertThat(ann.truncate().table().nextValue(7)).isEqualTo(3);
        assertThat(ann.abort().table().nextValue(7)).isEqualTo(4);
        assertThat(ann.table().nextValue(0)).isEqualTo(1);
        ann.truncate().commit();

        site.restart();
        reconnect();

        assertThat(ann.table().nextValue(7)).isEqualTo(5);
        assertThat(ann.session.replace(ann.table(), bytes(""), true).nextValue(7))
                .isEqualTo(1);
        assertThat(ann.abort().table().nextValue(7)).isEqualTo(6);
    }

    @Test
    void aCutRepeatsNoValueThatARowHolds() {
        for (int i = 0; i < 40; i++) {
            ann.insert(Long.toString(ann.table().nextValue(0)), "");
        }
        ann.commit();

        site.cutPowerAndRecover(Survival.NOTHING);

        assertThat(site.connect().table().nextValue(0)).isEqualTo(65);
    }

    @Test
    void aTableHasAtMost256Sequences() {
        for (int i = 0; i < 256; i++) {
            ann.table().nextValue(i);
        }

        assertThatThrownBy(() -> ann.table().nextValue(256)).hasMessage("a table can have at most 256 sequences");
    }
}
