package dev.miniwal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.Trigger;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.RecoveryInProgressException;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StandbyTest extends OnArchive {
    private Ledger standby;

    @BeforeEach
    void startStandby() throws IOException {
        openPrimary("max_wal_size=4MB");
        backUp();
        standby = restore("standby", "standby", "max_wal_size=4MB").open();
    }

    private void ship(Ledger source) {
        archive(source);
        ledger.idle(Duration.ofSeconds(6));
    }

    @Test
    void itFollowsTheArchiveAndRefusesToWrite() {
        ledger.commit();
        ship(ledger);
        Engine engine = standby.engine;

        assertThat(standby.transactions()).containsExactly(1L);
        assertThat(engine.replayLsn()).contains(new Lsn(3L * Ledger.SEGMENT));
        assertThat(engine.read(new Lsn(2L * Ledger.SEGMENT), new Lsn(-1)).map(LogRecord::typeName))
                .containsExactly("CHANGE", "CHANGE", "COMMIT", "SWITCH");
        for (Runnable write : List.<Runnable>of(
                standby::commit,
                engine.segments()::preallocate,
                engine.segments()::switchNow,
                engine::flushLsn,
                engine.newTransaction()::id)) {
            assertThatThrownBy(write::run).isInstanceOf(RecoveryInProgressException.class);
        }
    }

    @Test
    void restartpointsKeepItsLogSmallByBatchedRecycling() {
        for (int round = 0; round < 5; round++) {
            ledger.fillSegments(4);
            ship(ledger);
        }

        assertThat(standby.engine.segments().list()).hasSizeLessThanOrEqualTo(6);
        assertThat(standby.count(Counter.SEGMENTS_RECYCLED)).isPositive();
        assertThat(standby.engine.control().redo().value()).isGreaterThan(18L * Ledger.SEGMENT);
    }

    @Test
    void promotionTakesInAllThatWasArchivedAndStartsANewFrontier() {
        Transaction openedInRecovery = standby.engine.newTransaction();
        ledger.fillSegments(5);
        archive(ledger);

        assertThat(standby.engine.promote(Duration.ofMinutes(1))).isTrue();

        openedInRecovery.emitMessage(true, "p", new byte[1]);
        openedInRecovery.commit();
        assertThat(standby.transactions()).isEqualTo(ledger.transactions());
        assertThat(standby.engine.segments().frontier().timeline()).isEqualTo(2);
        assertThat(list("standby/pg_wal")).noneMatch(name -> name.startsWith("1/"));
        assertThatThrownBy(() -> standby.engine.promote(Duration.ZERO)).hasMessage("recovery is not in progress");
    }

    @Test
    void itFollowsAnotherStandbysPromotion() throws IOException {
        ledger.commit();
        ship(ledger);
        ledger.abandon();
        Ledger successor = restore("successor", "standby").open();
        successor.engine.promote(Duration.ofMinutes(1));
        successor.commit();
        ship(successor);
        assertThat(standby.transactions()).containsExactly(1L, 201L);

        standby.engine.close();
        assertThat(standby.open().transactions()).containsExactly(1L, 201L);
        assertThat(standby.engine.control().timeline()).isEqualTo(2);
    }

    @Test
    void aGapStopsIt() throws IOException {
        standby.engine.close();
        ledger.fillSegments(2);
        archive(ledger);
        Files.delete(path("archive").resolve(Ledger.name(2)));

        assertThatThrownBy(standby::open).hasMessageContaining("the archive has a gap: it lacks " + Ledger.name(2));
    }

    @Test
    void aCutAtAnyChangeOfReplayAndPromotionLosesNothing() throws IOException {
        standby.abandon();
        ledger.fillSegments(3);
        ledger.commit(Ledger.SEGMENT);
        ledger.engine.checkpoint();
        ship(ledger);
        ledger.abandon();
        SimDisk prepared = disk;

        Trigger cut;
        int place = 0;
        do {
            disk = prepared.fork(++place);
            Ledger again = new Ledger(path("standby"), ARCHIVING).seeded(place);
            cut = disk.inject(When.change().nth(place), Fault.powerCut());
            Ledger.untilStopped(() -> again.open().engine.promote(Duration.ofMinutes(1)));
            cut.cancel();
            again.cutPowerAndRecover(disk, Survival.SEEDED);
            if (again.engine.isInRecovery()) {
                again.engine.promote(Duration.ofMinutes(1));
            }

            assertThat(again.transactions()).as("cut at %s", cut.firedAt()).isEqualTo(ledger.transactions());
            assertThat(again.engine.control().timeline()).isEqualTo(2);
            again.abandon();
        } while (cut.fired());
        assertThat(place).isGreaterThan(80);
    }

    @Test
    void aReadyMarkThatItInheritedPinsNothing() throws IOException {
        Path mark = path("standby/pg_wal/archive_status").resolve(Ledger.name(1) + ".ready");
        Files.move(mark.resolveSibling(Ledger.name(1) + ".done"), mark);
        ledger.fillSegments(2);
        ledger.engine.checkpoint();

        ship(ledger);

        assertThat(list("standby/pg_wal")).doesNotContain("1/1");
        assertThat(mark).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"other/backup_label", "archive/00000002.history"})
    void aByteThatIsNoTextIsRefusedWithItsFile(String file) throws IOException {
        Ledger other = restore("other", "standby");
        Files.write(path(file), new byte[] {'1', (byte) 0xE9, '\n'});

        assertThatThrownBy(other::open)
                .isInstanceOf(WalException.class)
                .hasMessageContainingAll(path(file).getFileName().toString(), "line 1 is not valid UTF-8");
    }
}
