package dev.miniwal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.SegmentStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SegmentTranscriptTest extends OnSimDisk {
    @Test
    void switchingThenMakingASegmentThenRecyclingTheOldOne() {
        Engine engine = open();

        assertThat(changesDuring(ledger::commit)).isEqualTo("""
                write /pg_wal/1 8192 bytes at 0
                datasync /pg_wal/1
                """);
        assertThat(changesDuring(engine.segments()::switchNow)).isEqualTo("""
                write /pg_wal/1 1048576 bytes at 0
                datasync /pg_wal/1
                """);
        assertThat(changesDuring(ledger::commit)).isEqualTo("""
                create /pg_wal/xlogtemp.1
                write /pg_wal/xlogtemp.1 1048576 bytes at 0
                sync /pg_wal/xlogtemp.1
                rename /pg_wal/xlogtemp.1 to /pg_wal/2
                sync /pg_wal
                write /pg_wal/2 8192 bytes at 0
                datasync /pg_wal/2
                """);
        assertThat(changesDuring(engine::checkpoint)).isEqualTo("""
                write /miniwal.witness 24 bytes at 0
                datasync /miniwal.witness
                create /miniwal.snapshot.tmp
                write /miniwal.snapshot.tmp 48 bytes at 0
                sync /miniwal.snapshot.tmp
                rename /miniwal.snapshot.tmp to /miniwal.snapshot
                sync /
                write /pg_wal/2 8192 bytes at 0
                datasync /pg_wal/2
                write /miniwal.control 512 bytes at 0
                datasync /miniwal.control
                write /miniwal.control 512 bytes at 4096
                datasync /miniwal.control
                rename /pg_wal/1 to /pg_wal/3
                sync /pg_wal
                """);
    }

    @Test
    void aBatchSharesOneDirectorySync() {
        Engine engine = open("min_wal_size=2MB", "max_wal_size=20MB");
        ledger.fillSegments(2);

        assertThat(changesDuring(engine::checkpoint)).endsWith("""
                datasync /miniwal.control
                rename /pg_wal/1 to /pg_wal/4
                rename /pg_wal/2 to /pg_wal/5
                sync /pg_wal
                """);
    }

    @Test
    void withoutBatchingEachRenameIsDurableOnItsOwn() {
        Engine engine = open("wal_recycle_batch=off");
        ledger.fillSegments(2);

        assertThat(changesDuring(engine::checkpoint)).endsWith("""
                datasync /miniwal.control
                sync /pg_wal/1
                rename /pg_wal/1 to /pg_wal/4
                sync /pg_wal/4
                sync /pg_wal
                sync /pg_wal/2
                rename /pg_wal/2 to /pg_wal/5
                sync /pg_wal/5
                sync /pg_wal
                """);
    }

    @Test
    void withoutRecyclingOldSegmentsAreDeleted() {
        Engine engine = open("wal_recycle=off");
        ledger.fillSegments(2);

        assertThat(changesDuring(engine::checkpoint)).endsWith("""
                delete /pg_wal/1
                delete /pg_wal/2
                sync /pg_wal
                """);
    }

    @ParameterizedTest
    @CsvSource({
        "on,  off, ZERO_FILLED,            write 1048576 bytes at 0",
        "off, off, SPARSE,                 write 1 bytes at 1048575",
        "off, on,  FALLOCATED,             reserve to 1048576 bytes",
        "on,  on,  FALLOCATED_ZERO_FILLED, reserve to 1048576 bytes; write 1048576 bytes at 0"
    })
    void thereAreFourWaysToMakeASegment(String zero, String fallocate, SegmentStatus.Origin origin, String calls) {
        Segments segments =
                open("wal_init_zero=" + zero, "wal_init_fallocate=" + fallocate).segments();

        assertThat(changesDuring(() -> segments.preallocate(1, false))
                        .replace(" /pg_wal/xlogtemp.1", "")
                        .replace("\n", "; "))
                .isEqualTo("create; " + calls + "; sync; rename to /pg_wal/2; sync /pg_wal; ");
        assertThat(segments.list().get(1).origin()).isEqualTo(origin);
    }

    @ParameterizedTest
    @CsvSource({"fdatasync, datasync", "fsync, sync", "open_datasync, datasync", "open_sync, sync"
    }) // The trace shows a synchronous write as two calls.
    void everySyncMethodMakesACommitDurableAndAReloadChangesIt(String method, String call) {
        Engine engine = open();
        ledger.commit();
        engine.alterSystem("wal_sync_method", method);
        engine.reloadSettings();

        assertThat(changesDuring(ledger::commit))
                .isEqualTo("write /pg_wal/1 8192 bytes at 0\n" + call + " /pg_wal/1\n");
        assertThat(ledger.count(Counter.SYNCS)).isEqualTo(method.startsWith("open") ? 1 : 2);
        ledger.cutPowerAndRecover(disk, Survival.NOTHING);
        ledger.checkContract();
    }

    @Test
    void withFsyncOffNothingIsSynced() {
        Engine engine = open("fsync=off", "wal_sync_method=open_sync");

        assertThat(changesDuring(() -> {
                    ledger.fillSegments(2);
                    engine.checkpoint();
                }))
                .contains("rename")
                .doesNotContain("sync");
    }
}
