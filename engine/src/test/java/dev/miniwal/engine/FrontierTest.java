package dev.miniwal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.OutcomeUnknownException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FrontierTest extends OnSimDisk {
    /** Leaves the checkpointer holding a batch that is renamed and not synced, and commits into the first of them. */
    private void commitIntoAJustRenamedSegment() {
        ledger.fillSegments(2);
        ledger.commit();
        Thread requester = ledger.holdAt(InjectionPoint.RECYCLE_BEFORE_SYNC, ledger.engine::checkpoint);
        assertThat(ledger.engine.segments().frontier().segment()).isEqualTo(3);
        assertThat(ledger.engine.segments().list())
                .extracting(segment -> shorten(segment.name()) + " " + segment.state() + " " + segment.origin())
                .containsExactly("3 CURRENT ZERO_FILLED", "4 AWAITING_SYNC RECYCLED", "5 AWAITING_SYNC RECYCLED");

        ledger.engine.segments().switchNow();
        ledger.commit();
        ledger.abandon();
        ledger.join(requester);
    }

    @ParameterizedTest
    @EnumSource
    void aCommitIntoAJustRenamedSegmentSurvivesACut(Profile profile) {
        disk = SimDisk.create(1, profile);
        open();
        commitIntoAJustRenamedSegment();
        assertThat(ledger.count(Counter.FRONTIER_FALLBACKS)).isEqualTo(1);
        assertThat(ledger.engine.segments().frontier().segment()).isEqualTo(5);

        ledger.cutPowerAndRecover(disk, Survival.NOTHING);

        assertThat(ledger.transactions()).containsExactly(1L, 2L, 3L, 4L);
    }

    @ParameterizedTest
    @EnumSource(names = {"STRICT", "EXT4"})
    void withoutTheFrontierItIsLostUnderTheFilesOldName(Profile profile) {
        disk = SimDisk.create(1, profile);
        open("disable_safeguards=rename_frontier");
        commitIntoAJustRenamedSegment();

        disk.cutPower(Survival.NOTHING);

        assertThat(files()).containsExactly("1", "2", "3");
        assertThat(ledger.open().transactions()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aWriterThatStaysWithinTheFrontierSyncsNoDirectory() {
        open();
        ledger.fillSegments(3);
        ledger.engine.checkpoint();

        assertThat(changesDuring(() -> ledger.fillSegments(3)))
                .contains("datasync /pg_wal/6")
                .doesNotContain("sync /pg_wal\n");
    }

    @Test
    void theFrontierCoversPreallocationToo() {
        open();
        Thread preallocator = ledger.holdAt(
                InjectionPoint.CREATE_BEFORE_SYNC,
                () -> ledger.engine.segments().preallocate(1, false));
        ledger.fillSegments(2);
        assertThat(ledger.count(Counter.FRONTIER_FALLBACKS)).isEqualTo(1);

        ledger.cutPowerAndRecover(disk, Survival.NOTHING);
        ledger.join(preallocator);
        ledger.checkContract();
    }

    @Test
    void namesThatAKilledEngineLeftUnsyncedAreNotTrusted() {
        open("wal_keep_size=10MB");
        Thread preallocator = ledger.holdAt(
                InjectionPoint.CREATE_BEFORE_SYNC,
                () -> ledger.engine.segments().preallocate(1, false));
        ledger.abandon();
        ledger.join(preallocator);
        disk.kill();

        ledger.open().fillSegments(2);
        ledger.cutPowerAndRecover(disk, Survival.NOTHING);

        ledger.checkContract();
    }

    @Test
    void aDirectorySyncErrorThatReachesTheCheckpointerStopsACommitterWhoIsInstalling() {
        Engine engine = open("wal_recycle=off");
        ledger.fillSegments(1);
        ledger.commit();
        Thread requester = ledger.holdAt(InjectionPoint.RECYCLE_BEFORE_SYNC, engine::checkpoint);
        engine.segments().switchNow();
        List<Throwable> outcome = new ArrayList<>();
        Thread committer =
                ledger.holdAt(InjectionPoint.CREATE_BEFORE_SYNC, () -> outcome.add(catchThrowable(ledger::commit)));

        disk.inject(When.sync("pg_wal"), Fault.ioError());
        engine.injectionPoints().wakeup(InjectionPoint.RECYCLE_BEFORE_SYNC);
        ledger.join(requester);
        ledger.join(committer);

        assertThat(outcome.get(0))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("could not sync \"/pg_wal\"");
        ledger.cutPowerAndRecover(disk, Survival.NOTHING);
        ledger.checkContract();
    }
}
