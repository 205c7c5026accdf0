package dev.miniwal.engine;

import static dev.miniwal.engine.Ledger.SEGMENT;
import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Each story keeps the contract with every safeguard on, and breaks it with one off. The frontier has its own tests. */
class SafeguardTest extends OnSimDisk {
    private interface Story {
        void run() throws IOException;
    }

    private void assertNeeded(Safeguard safeguard, Story story, String... settings) throws IOException {
        open(settings);
        story.run();
        ledger.checkContract();
        ledger.abandon();

        disk = SimDisk.create(1);
        ledger = new Ledger(disk.root(), "wal_preallocate=off", "disable_safeguards=" + safeguard)
                .set(settings)
                .seeded(1)
                .open();
        assertThatThrownBy(() -> {
                    story.run();
                    ledger.checkContract();
                })
                .isInstanceOfAny(AssertionError.class, WalException.class);
    }

    private void cutAndRecover() {
        ledger.cutPowerAndRecover(disk, Survival.NOTHING);
    }

    /** Leaves a range of the log as a power cut might: the way it was before. */
    private void restore(long lsn, byte[] oldSegment, int length) throws IOException {
        try (FileChannel file = FileChannel.open(ledger.segment(lsn / SEGMENT), StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.wrap(oldSegment, (int) (lsn % SEGMENT), length), lsn % SEGMENT);
        }
    }

    @Test
    void directorySync() throws IOException {
        assertNeeded(Safeguard.DIRECTORY_SYNC, () -> {
            ledger.fillSegments(2);
            cutAndRecover();
        });
    }

    @Test
    void recordCrc() throws IOException {
        assertNeeded(Safeguard.RECORD_CRC, () -> {
            Lsn start = ledger.commit();
            ledger.commit();
            ledger.abandon();
            disk.flipBit(ledger.segment(1), start.value() % SEGMENT + 33, 0);
            assertThat(ledger.open().transactions()).containsExactly(1L);
            ledger.forgetPromises();
        });
    }

    @Test
    void positionChecks() throws IOException {
        assertNeeded(Safeguard.POSITION_CHECKS, () -> {
            ledger.fillSegments(2);
            ledger.engine.checkpoint();
            ledger.engine.segments().switchNow();
            cutAndRecover();
        });
    }

    @Test
    void clearTail() throws IOException {
        assertNeeded(Safeguard.CLEAR_TAIL, () -> {
            // The first message is as long as the checkpoint that recovery will put in its place.
            Transaction messages = ledger.engine.newTransaction();
            Lsn torn = new Lsn(messages.emitMessage(false, "", new byte[66]));
            long pageEnd = messages.emitMessage(false, "", new byte[(int) (SEGMENT + PAGE_SIZE - torn.value()) - 54]);
            ledger.commit();
            ledger.abandon();
            restore(SEGMENT + 160, new byte[SEGMENT], 8);

            ledger.open().forgetPromises();
            assertThat(ledger.engine.insertLsn()).isEqualTo(torn);
            ledger.engine.flush(new Lsn(ledger.engine
                    .newTransaction()
                    .emitMessage(false, "", new byte[(int) (pageEnd - torn.value()) - 54])));
            cutAndRecover();
            assertThat(ledger.transactions())
                    .as("a transaction that the first recovery dropped")
                    .isEmpty();
        });
    }

    @Test
    void syncBeforeReplay() throws IOException {
        assertNeeded(Safeguard.SYNC_BEFORE_REPLAY, () -> {
            disk.inject(When.sync(Ledger.name(1)), Fault.ioError());
            Ledger.untilStopped(() -> ledger.commit(30_000));
            ledger.abandon();
            disk.inject(When.rename("miniwal.snapshot").onceDone(), Fault.powerCut(Survival.EVERYTHING));
            Ledger.untilStopped(ledger::open);
            cutAndRecover();
        });
    }

    @Test
    void panicOnSyncFailure() throws IOException {
        assertNeeded(Safeguard.PANIC_ON_SYNC_FAILURE, () -> {
            disk.inject(When.sync(Ledger.name(1)), Fault.ioError());
            Ledger.untilStopped(ledger::commit);
            cutAndRecover();
        });
    }

    @Test
    void walBeforeData() throws IOException {
        assertNeeded(
                Safeguard.WAL_BEFORE_DATA,
                () -> {
                    ledger.commit();
                    disk.inject(When.sync("/").onceDone(), Fault.powerCut(Survival.NOTHING));
                    Ledger.untilStopped(ledger.engine::checkpoint);
                    cutAndRecover();
                },
                "synchronous_commit=off");
    }

    @Test
    void checkpointSync() throws IOException {
        assertNeeded(Safeguard.CHECKPOINT_SYNC, () -> {
            ledger.commit();
            ledger.engine.checkpoint();
            cutAndRecover();
        });
    }

    @Test
    void commitInterlock() throws IOException {
        assertNeeded(Safeguard.COMMIT_INTERLOCK, () -> {
            Thread committer = ledger.holdAt(InjectionPoint.COMMIT_BEFORE_MARK, ledger::commit);
            Thread requester = ledger.start(ledger.engine::checkpoint);
            ledger.idle(Duration.ofSeconds(1));
            ledger.engine.injectionPoints().detachAll();
            ledger.join(committer);
            ledger.join(requester);
            cutAndRecover();
        });
    }
}
