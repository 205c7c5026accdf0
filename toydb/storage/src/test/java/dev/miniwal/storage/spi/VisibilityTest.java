package dev.miniwal.storage.spi;

import static dev.miniwal.storage.spi.Client.bytes;
import static dev.miniwal.storage.spi.Client.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.storage.spi.error.StorageException;
import dev.miniwal.storage.spi.lock.RowLock;
import dev.miniwal.wal.InjectionPoint;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VisibilityTest extends WithTable {
    @Test
    void othersSeeNothingOfATransactionUntilItCommits() {
        ann.insert("a", "1").insert("b", "1").commit();

        ann.set("a", "2").delete("b").insert("c", "2");

        assertThat(ann.rows()).isEqualTo(Map.of("a", "2", "c", "2"));
        assertThat(bob.rows()).isEqualTo(Map.of("a", "1", "b", "1"));
        ann.commit();
        assertThat(bob.rows()).isEqualTo(Map.of("a", "2", "c", "2"));
    }

    @Test
    void anAbortLeavesNoTrace() {
        ann.insert("a", "1").insert("b", "1").commit();

        ann.set("a", "2").move("b", "d").insert("c", "2").abort();

        assertThat(ann.rows()).isEqualTo(Map.of("a", "1", "b", "1"));
        assertThat(bob.set("a", "3").insert("c", "3").delete("b").rows()).isEqualTo(Map.of("a", "3", "c", "3"));
    }

    @Test
    void aStatementDoesNotSeeItsOwnChanges() {
        ann.fill(0, 500, "old");

        int seen = ann.statement((rows, snapshot) -> {
            Scan scan = rows.scan(snapshot, new byte[0], null);
            int count = 0;
            for (StoredRow row = scan.next(); row != null; row = scan.next()) {
                rows.update(
                        snapshot,
                        rows.lock(snapshot, row, RowLock.UPDATE, RowLock.Wait.BLOCK),
                        bytes(key(500 + count++)),
                        bytes("new"));
                assertThat(rows.lock(snapshot, row, RowLock.UPDATE, RowLock.Wait.BLOCK))
                        .isNull();
            }
            return count;
        });

        assertThat(seen).isEqualTo(500);
        assertThat(ann.rows()).hasSize(500).containsEntry(key(999), "new").doesNotContainValue("old");
    }

    @Test
    void aSuspendedScanKeepsItsRowsThroughSplitsDeletesAndVacuum() {
        ann.fill(0, 1000, "old").commit();
        Scan scan = bob.table().scan(bob.session.snapshot(), bytes(key(10)), bytes(key(990)));
        scan.next();

        for (int i = 0; i < 1000; i++) {
            ann.set(key(i), "new".repeat(30)).delete(key(i));
        }
        ann.commit().table().vacuum();

        assertThat(Client.rest(scan))
                .hasSize(979)
                .allSatisfy((key, value) -> assertThat(value).isEqualTo("old"));
        assertThat(bob.rows()).isEmpty();
    }

    @Test
    void aRowMayHaveMoreVersionsThanAPageHolds() {
        ann.insert("a", "first").insert("b", "0").insert("c", "last").commit();
        Snapshot early = bob.session.snapshot();

        for (int i = 1; i <= 1000; i++) {
            ann.set("b", Integer.toString(i)).commit();
        }

        StoredRow seen = bob.table().get(early, bytes("b"));
        assertThat(seen.value()).isEqualTo(bytes("0"));
        assertThat(Client.rest(bob.table().scan(early, new byte[0], null)))
                .isEqualTo(Map.of("a", "first", "b", "0", "c", "last"));
        assertThat(bob.table()
                        .lock(early, seen, RowLock.UPDATE, RowLock.Wait.BLOCK)
                        .value())
                .isEqualTo(bytes("1000"));
        assertThat(cyd.rows()).isEqualTo(Map.of("a", "first", "b", "1000", "c", "last"));
    }

    @Test
    void aCommitIsVisibleOnlyOnceItIsDurable() {
        site.engine().injectionPoints().attach(InjectionPoint.FLUSH_BEFORE_SYNC, InjectionPoint.Action.WAIT);
        var commit = site.meanwhile(() -> ann.insert("a", "1").commit());

        assertThat(bob.get("a")).isNull();
        site.engine().injectionPoints().detachAll();
        commit.result();
        assertThat(bob.get("a")).isEqualTo("1");
    }

    @Test
    void anAsynchronousCommitIsVisibleAtOnceAndMayBeLost() {
        site.set("synchronous_commit=off").restart();
        site.engine().injectionPoints().attach(InjectionPoint.FLUSH_BEFORE_SYNC, InjectionPoint.Action.WAIT);

        site.connect().insert("a", "1").commit();

        assertThat(site.connect().get("a")).isEqualTo("1");
        site.cutPowerAndRecover(Survival.NOTHING);
        assertThat(site.connect().rows()).isEmpty();
    }

    @Test
    void anUnfinishedTransactionLargerThanThePoolNeedsNoUndo() {
        ann.insert("kept", "1").commit();
        ann.set("kept", "2").fill(0, 2000, "x".repeat(300));
        site.engine().checkpoint();

        site.cutPowerAndRecover(Survival.EVERYTHING);

        assertThat(site.connect().size()).isGreaterThan(4 * 128 * 1024);
        assertThat(site.connect().rows()).isEqualTo(Map.of("kept", "1"));
        assertThat(site.connect().insert(key(7), "again").lock("kept")).isEqualTo("1");
    }

    @Test
    void anUpsertKnowsItsOwnRow() {
        ann.insert("a", "1");

        ann.statement((rows, snapshot) -> {
            assertThat(rows.occupant(bytes("a")).wasWrittenBy(snapshot)).isFalse();
            assertThat(rows.insert(snapshot, bytes("b"), bytes("2"))).isTrue();
            return assertThat(rows.occupant(bytes("b")).wasWrittenBy(snapshot)).isTrue();
        });
    }

    @Test
    void keysAndValuesHaveStatedLimits() {
        String longestKey = "k".repeat(StoredTable.MAX_KEY_BYTES);
        String megabytes = "0123456789".repeat(200_000);
        ann.insert(longestKey, megabytes).insert("", "").commit();

        assertThatThrownBy(() -> ann.insert(longestKey + "k", ""))
                .isInstanceOfSatisfying(
                        StorageException.class, e -> assertThat(e.sqlState()).isEqualTo("54000"))
                .hasMessage("a key of 2001 bytes is too long for table \"t\"; the limit is 2000");
        assertThatThrownBy(() -> ann.insert("k", "v".repeat(StoredTable.MAX_VALUE_BYTES + 1)))
                .hasMessage("a row of 33554433 bytes is too long for table \"t\"; the limit is 33554432");
        site.cutPowerAndRecover(Survival.NOTHING);
        assertThat(site.connect().rows()).isEqualTo(Map.of(longestKey, megabytes, "", ""));
    }
}
