package dev.miniwal.checkpointer.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.host.spi.Host;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.Preallocation;
import dev.miniwal.wal.SyncMethod;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.spi.commit.CommitInterlock;
import dev.miniwal.wal.spi.format.CheckpointPayload;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.segment.FillMethod;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import dev.miniwal.wal.spi.write.Log;
import dev.miniwal.wal.spi.write.LogOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.AgentInvoker;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Checkpoints over a bare log, for a state that only notes when it is saved. */
class CheckpointsTest implements CheckpointedState, LogHolder {
    private static final int SEGMENT = 1 << 20;
    private static final LogIdentity IDENTITY = new LogIdentity(42, 1, new LogLayout(SEGMENT));

    private final SimDisk disk = SimDisk.create(1);
    private final Host host = new Host(Environment.seeded(1));
    private final SegmentDirectory directory =
            new SegmentDirectory(host.disk(), host.scheduler(), host.instruments(), disk.root(), IDENTITY, 1);
    private final Log log = Log.resume(
            host,
            new SegmentSupply(
                    host.disk(),
                    host.scheduler(),
                    host.fuse(),
                    host.instruments(),
                    directory,
                    () -> new FillMethod(false, false)),
            new LogOptions(SEGMENT, () -> SyncMethod.FDATASYNC, () -> true),
            LogEnd.emptyAt(SEGMENT));
    private final CommitInterlock interlock = new CommitInterlock(host.scheduler(), host.fuse());
    private final List<Lsn> saves = new ArrayList<>();

    private boolean inBatch = true;
    private String held = "";
    private ControlFile control;
    private CheckpointProtocol protocol;

    @BeforeEach
    void assemble() throws IOException {
        Path file = Files.createFile(disk.root().resolve("control"));
        ControlFile.initialize(
                host.disk(),
                file,
                ControlData.first(IDENTITY, SEGMENT, new CheckpointPayload(SEGMENT + 40, 1, 1, true, 1, 3, 0)));
        control = ControlFile.read(host.disk(), file);
        WalRetention retention = new WalRetention(IDENTITY.layout(), this::options, List.of(this));
        protocol = new CheckpointProtocol(
                host.scheduler(),
                host.clock(),
                host.fuse(),
                host.instruments(),
                log,
                control,
                interlock,
                this,
                new OldSegmentRemoval(host.disk(), host.instruments(), IDENTITY.layout(), retention, this::options),
                this::options);
    }

    private CheckpointOptions options() {
        return new CheckpointOptions(
                Duration.ofMinutes(5),
                0.9,
                Duration.ZERO,
                false,
                2 * SEGMENT,
                4 * SEGMENT,
                0,
                Duration.ZERO,
                true,
                inBatch,
                Preallocation.OFF,
                true,
                1);
    }

    @Override
    public void save(Checkpoint checkpoint) {
        saves.add(checkpoint.redo());
    }

    @Override
    public long nextTransactionId() {
        return 77;
    }

    @Override
    public List<String> release(List<String> old, long keptLsn, long endLsn) {
        return old.stream().filter(name -> !name.equals(held)).toList();
    }

    @Override
    public List<String> reasonsToKeep(String fileName) {
        return List.of();
    }

    private void finishSegments(int count) {
        for (int i = 0; i < count; i++) {
            log.newAssembler().begin(200, 0, 0).insert();
            log.switchSegment();
        }
        log.flush(log.newAssembler().begin(200, 0, 0).insert());
    }

    private List<String> changesOfACheckpoint() {
        disk.startTrace();
        protocol.take(CheckpointCause.REQUEST, Pacer.IMMEDIATE);
        return disk.trace().stream()
                .filter(call -> call.kind().isChange() && call.kind() != Operation.Kind.WRITE)
                .map(call -> call.describe().replaceAll("000000010{15}", ""))
                .toList();
    }

    private AgentInvoker agent() {
        AgentInvoker rounds = new AgentInvoker(
                Assertions::fail,
                null,
                new Checkpointer(host.scheduler(), host.fuse(), host.instruments(), log, protocol, this::options));
        rounds.start();
        return rounds;
    }

    @Test
    void theRecordIsDurableThenTheControlFileAndThenOneSyncCoversEveryRename() {
        finishSegments(2);

        assertThat(changesOfACheckpoint())
                .containsExactly(
                        "datasync /3",
                        "datasync /control",
                        "datasync /control",
                        "rename /1 to /4",
                        "rename /2 to /5",
                        "sync /");
        assertThat(saves).containsExactly(new Lsn(control.data().redoLsn()));
        assertThat(control.data().checkpoint().nextXid()).isEqualTo(77);
        assertThat(directory.frontier().segment()).isEqualTo(5);
    }

    @Test
    void withoutABatchEachRenameCostsThreeSyncs() {
        inBatch = false;
        finishSegments(1);

        assertThat(changesOfACheckpoint()).endsWith("sync /1", "rename /1 to /3", "sync /3", "sync /");
    }

    @Test
    void whatWouldPassMaxWalSizeIsDeleted() {
        finishSegments(5);

        changesOfACheckpoint();

        assertThat(directory.segments()).containsExactly(6L, 7L, 8L, 9L);
    }

    @Test
    void aHolderKeepsItsFile() {
        held = IDENTITY.fileName(2);
        finishSegments(2);

        changesOfACheckpoint();

        assertThat(directory.segments()).containsExactly(2L, 3L, 4L);
    }

    @Test
    void aCheckpointThatFailsBeforeTheControlFileFreesNothing() {
        finishSegments(2);
        ControlData before = control.data();
        host.instruments()
                .injectionPoints()
                .attach(InjectionPoint.CHECKPOINT_BEFORE_CONTROL, InjectionPoint.Action.ERROR);

        assertThatThrownBy(this::changesOfACheckpoint).isInstanceOf(WalException.class);

        assertThat(control.data()).isEqualTo(before);
        assertThat(directory.segments()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void theSaveWaitsForACommitThatBeganBeforeTheRedoPointAndForNoLaterOne() {
        int earlier = interlock.enter();
        Thread checkpoint = host.scheduler().start("checkpoint", this::changesOfACheckpoint);
        host.scheduler().sleep(Duration.ofSeconds(1).toNanos());
        interlock.enter();
        assertThat(saves).isEmpty();

        interlock.leave(earlier);
        host.scheduler().join(checkpoint);

        assertThat(saves).hasSize(1);
    }

    @Test
    void theAgentActsOnVolume() {
        AgentInvoker rounds = agent();
        finishSegments(1);
        assertThat(rounds.invoke()).isZero();

        finishSegments(1);
        rounds.invoke();

        assertThat(saves).hasSize(1);
    }

    @Test
    void theAgentActsOnTimeUnlessNothingWasLogged() {
        AgentInvoker rounds = agent();
        finishSegments(0);

        for (int period = 0; period < 3; period++) {
            host.scheduler().sleep(Duration.ofMinutes(5).toNanos());
            rounds.invoke();
        }

        assertThat(host.instruments().total(Counter.CHECKPOINTS_TIMED)).isEqualTo(3);
        assertThat(saves).hasSize(1);
    }
}
