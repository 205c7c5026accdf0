package dev.miniwal.recovery.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.host.spi.Host;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.SyncMethod;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.spi.commit.TransactionIds;
import dev.miniwal.wal.spi.format.CheckpointPayload;
import dev.miniwal.wal.spi.format.CommitPayload;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.segment.FillMethod;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import dev.miniwal.wal.spi.write.Log;
import dev.miniwal.wal.spi.write.LogOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Recovery of a bare log, for a state that is a list of the records that it was given. */
class RecoveryTest {
    private static final int SEGMENT = 1 << 20;
    private static final LogIdentity IDENTITY = new LogIdentity(42, 1, new LogLayout(SEGMENT));

    private final SimDisk disk = SimDisk.create(1);
    private final Path wal = disk.root().resolve("pg_wal");
    private final Path controlFile = disk.root().resolve("control");
    private final List<String> redone = new ArrayList<>();

    private Host host = new Host(Environment.seeded(1));
    private Log log;

    @BeforeEach
    void begin() throws IOException {
        Files.createDirectory(wal);
        Files.createFile(controlFile);
        resume(
                new SegmentDirectory(host.disk(), host.scheduler(), host.instruments(), wal, IDENTITY, 1),
                LogEnd.emptyAt(SEGMENT));
        CheckpointPayload first = new CheckpointPayload(log.redoLsn(), 1, 1, true, 1, TransactionIds.FIRST, 0);
        long endLsn = log.newAssembler()
                .begin(RecordKind.CHECKPOINT_SHUTDOWN, 0)
                .data(first.encode())
                .insert();
        log.flush(endLsn);
        ControlFile.initialize(host.disk(), controlFile, ControlData.first(IDENTITY, endLsn, first));
        disk.syncEverything();
    }

    private void resume(SegmentDirectory directory, LogEnd end) {
        SegmentSupply supply = new SegmentSupply(
                host.disk(),
                host.scheduler(),
                host.fuse(),
                host.instruments(),
                directory,
                () -> new FillMethod(false, false));
        log = Log.resume(host, supply, new LogOptions(SEGMENT, () -> SyncMethod.FDATASYNC, () -> true), end);
    }

    private long append(String text) {
        return log.newAssembler().begin(200, 0, 9).data(text.getBytes(UTF_8)).insert();
    }

    private long commit(String text) {
        append(text);
        long endLsn = log.newAssembler()
                .begin(RecordKind.COMMIT, 9)
                .data(CommitPayload.commit(CommitPayload.allocate(), 0, log.witnessLsn()))
                .insert();
        log.flush(endLsn);
        return endLsn;
    }

    private void flipBit(long lsn) throws IOException {
        disk.flipBit(wal.resolve(IDENTITY.fileNameAt(lsn)), lsn % SEGMENT, 0);
    }

    private WitnessFile witnessFile() {
        return new WitnessFile(host.disk(), host.scheduler(), host.instruments(), disk.root());
    }

    private Recovery.Outcome recover(Witness... others) {
        host = new Host(Environment.seeded(1));
        redone.clear();
        ControlFile control = ControlFile.read(host.disk(), controlFile);
        Redo redo = new Redo(host.scheduler(), host.instruments())
                .register(
                        200,
                        (record, id) -> redone.add(
                                UTF_8.decode(record.data()).toString().strip()));
        Recovery.Outcome outcome = new Recovery(
                        host.disk(), host.scheduler(), host.instruments(), wal, control, witnessFile(), redo)
                .run(new LocalLog(host.disk(), host.instruments(), wal, control.data(), List.of(others)), "test");
        resume(outcome.directory(), outcome.resumeAt());
        return outcome;
    }

    private void assertRefusedUntouched(String proof, Witness... others) {
        disk.startTrace();
        assertThatThrownBy(() -> recover(others))
                .isInstanceOf(DamagedLogException.class)
                .hasMessageContaining(proof);
        assertThat(disk.trace()).noneMatch(call -> call.kind().isChange());
        assertThat(redone).isEmpty();
    }

    @Test
    void afterACleanStopThereIsNothingToReplayAndAfterThatStartThereIs() {
        assertThat(recover().replayed()).isFalse();
        assertThat(recover().replayed()).isTrue();
    }

    @Test
    void whatWasFlushedIsReplayedInOrderAndNoIdIsUsedAgain() {
        commit("one");
        commit("two");
        log.write(append("never flushed"));
        disk.cutPower(Survival.NOTHING);

        assertThat(recover().nextXid()).isEqualTo(10);
        assertThat(redone).containsExactly("one", "two");
    }

    @Test
    void whatAKillLeftUnsyncedIsMadeDurableBeforeItIsUsed() {
        log.write(append("only written"));
        recover();
        disk.cutPower(Survival.NOTHING);

        recover();

        assertThat(redone).containsExactly("only written");
    }

    @Test
    void aTornTailIsClearedSoThatItsIntactEndCannotComeBack() throws IOException {
        long torn = commit("kept");
        append("torn");
        log.flush(append("lost"));
        flipBit(torn + 27);
        recover();

        log.flush(append("anew"));
        recover();

        assertThat(redone).containsExactly("kept", "anew");
    }

    @Test
    void aRecordThatIsTornOnALaterPageIsGivenUpThere() throws IOException {
        log.flush(append(" ".repeat(20_000)));
        flipBit(SEGMENT + 2 * LogLayout.PAGE_SIZE);

        assertThat(recover().resumeAt().failedAtLsn()).isEqualTo(SEGMENT + 2 * LogLayout.PAGE_SIZE);
        commit("next");
        recover();

        assertThat(redone).containsExactly("next");
    }

    @Test
    void aLaterCommitIsAWitness() throws IOException {
        long first = commit("one");
        commit("two");
        flipBit(first - 10);

        assertRefusedUntouched("the COMMIT at ");
    }

    @Test
    void theControlFileIsAWitness() throws IOException {
        flipBit(SEGMENT + 100);

        assertRefusedUntouched("the control file proves");
    }

    @Test
    void theWitnessFileSpeaksForItsOwnLogAlone() throws IOException {
        long end = commit("one");
        witnessFile().cover(IDENTITY, end, () -> end);
        flipBit(end - 10);

        assertThat(witnessFile().read(IDENTITY.onTimeline(2))).isEmpty();
        assertRefusedUntouched(
                "the saved state proves", witnessFile().read(IDENTITY).orElseThrow());
    }

    @Test
    void aWitnessInTheMiddleOfARecordAllowsTheRestOfItToBeTorn() throws IOException {
        Witness toTheSegment = new Witness("a finished segment", 2 * SEGMENT, false);
        log.flush(append(" ".repeat(SEGMENT)));
        Files.delete(wal.resolve(IDENTITY.fileName(2)));

        assertThat(recover(toTheSegment).resumeAt().hasTornRecord()).isTrue();

        flipBit(SEGMENT + LogLayout.PAGE_SIZE);
        assertRefusedUntouched("a finished segment proves", toTheSegment);
    }
}
