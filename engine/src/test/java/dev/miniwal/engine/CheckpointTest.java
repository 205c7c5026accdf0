package dev.miniwal.engine;

import static dev.miniwal.engine.Ledger.SEGMENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.engine.state.StateContext;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.host.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest extends OnSimDisk {
    @Test
    void aCheckpointFallsDueByTimeAndIsSkippedIfNothingWasLogged() {
        Engine engine = open("checkpoint_timeout=1min");
        Lsn committed = ledger.commit();

        ledger.idle(Duration.ofSeconds(59));
        assertThat(engine.control().redo()).isLessThan(committed);
        ledger.idle(Duration.ofSeconds(125));

        assertThat(engine.control().redo()).isEqualTo(committed);
        assertThat(ledger.count(Counter.CHECKPOINTS_TIMED)).isEqualTo(3);
        assertThat(ledger.count(Counter.CHECKPOINTS_DONE)).isEqualTo(1);
    }

    @Test
    void aCheckpointFallsDueByVolume() {
        open("min_wal_size=2MB", "max_wal_size=10MB");

        ledger.fillSegments(4);
        ledger.idle(Duration.ofSeconds(1));
        assertThat(ledger.count(Counter.CHECKPOINTS_DONE)).isZero();

        ledger.fillSegments(1);
        ledger.idle(Duration.ofSeconds(1));
        assertThat(ledger.count(Counter.CHECKPOINTS_DONE)).isEqualTo(1);
    }

    @Test
    void everySegmentSaysWhatKeepsIt() {
        Engine engine = open("wal_keep_size=2MB");
        ledger.fillSegments(3);
        engine.checkpoint();
        ledger.fillSegments(1);

        assertThat(engine.segments().list())
                .extracting(segment -> shorten(segment.name()) + " " + segment.state() + ": " + segment.keptBy())
                .containsExactly(
                        "2 OLD: ",
                        "3 KEPT: wal_keep_size",
                        "4 NEEDED: checkpoint with redo point 0/400028",
                        "5 CURRENT: writer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"on", "off"})
    void aFailedRenameOrDeleteIsTriedAgainByTheNextCheckpoint(String recycle) {
        Engine engine = open("wal_recycle=" + recycle);
        ledger.fillSegments(2);
        disk.inject(recycle.equals("on") ? When.rename(Ledger.name(1)) : When.delete(Ledger.name(1)), Fault.ioError());

        engine.checkpoint();
        assertThat(files()).contains("1").doesNotContain("2");
        engine.checkpoint();
        assertThat(files()).doesNotContain("1");
    }

    @Test
    void aCheckpointThatFailsShortOfTheDiskLeavesTheEngineRunning() {
        Engine engine = open();
        Lsn redo = engine.control().redo();
        engine.injectionPoints().attach(InjectionPoint.CHECKPOINT_BEFORE_CONTROL, InjectionPoint.Action.ERROR);

        assertThatThrownBy(engine::checkpoint)
                .hasMessage("the checkpoint failed: error triggered for injection point checkpoint-before-control");
        assertThat(engine.control().redo()).isEqualTo(redo);

        engine.injectionPoints().detachAll();
        engine.checkpoint();
        assertThat(engine.control().redo()).isGreaterThan(redo);
    }

    @Test
    void aSlowSaveIsSpreadOverTheCompletionTargetUnlessSomeoneWaits() {
        Environment environment = Environment.seeded(1);
        List<Duration> saves = new ArrayList<>();
        DurableState state = new DurableState() {
            public String name() {
                return "slow";
            }

            public void open(StateContext context) {}

            public void redo(LogRecord record, long transactionId) {}

            public void committed(long transactionId, long commitEndLsn) {}

            public void save(Checkpoint checkpoint) {
                long start = environment.scheduler().nanoTime();
                IntStream.rangeClosed(1, 1000).forEach(step -> checkpoint.pace(step / 1000.0));
                saves.add(Duration.ofNanos(environment.scheduler().nanoTime() - start));
            }
        };
        try (Engine engine = Engine.builder(disk.root())
                .environment(environment)
                .state(state)
                .set("checkpoint_timeout", "60s")
                .set("checkpoint_completion_target", "0.5")
                .open()) {
            engine.newTransaction().emitMessage(false, "news", new byte[1]);
            environment.scheduler().sleep(TimeUnit.SECONDS.toNanos(100));
            engine.checkpoint();
        }

        assertThat(saves).extracting(Duration::toSeconds).containsExactly(30L, 0L, 0L);
    }

    @Test
    void theLogStaysBoundedThroughAHundredTimesMaxWalSize(@TempDir Path real) throws IOException {
        Path descriptors = Path.of("/proc/self/fd");
        assumeTrue(Files.isDirectory(descriptors), "open files are counted through /proc");
        Ledger onDisk = new Ledger(
                        real.toRealPath(), "min_wal_size=4MB", "max_wal_size=4MB", "fsync=off", "wal_buffers=1MB")
                .open();
        List<List<Long>> sizes = new ArrayList<>();
        for (int segments : new int[] {12, 400}) {
            IntStream.range(0, segments * 4).forEach(i -> onDisk.commit(SEGMENT / 4));
            onDisk.engine.segments().switchNow();
            onDisk.engine.checkpoint();
            onDisk.engine.segments().preallocate(3L * SEGMENT, false);
            sizes.add(List.of((long) onDisk.engine.segments().list().size(), openSegments(descriptors, onDisk)));
        }
        onDisk.engine.close();

        assertThat(sizes).containsExactly(List.of(4L, 1L), List.of(4L, 1L));
        assertThat(openSegments(descriptors, onDisk)).isZero();
    }

    private static long openSegments(Path descriptors, Ledger onDisk) {
        return Arrays.stream(descriptors.toFile().listFiles())
                .filter(link -> {
                    try {
                        return Files.readSymbolicLink(link.toPath())
                                .toString()
                                .startsWith(
                                        onDisk.segment(1).resolveSibling("0000").toString());
                    } catch (IOException closedMeanwhile) {
                        return false;
                    }
                })
                .count();
    }
}
