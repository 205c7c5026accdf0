package dev.miniwal.engine;

import static dev.miniwal.engine.Ledger.SEGMENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.host.spi.Host;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.Frontier;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.SegmentStatus;
import dev.miniwal.wal.host.Scheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PreallocationTest extends OnSimDisk {
    @Test
    void preallocatingRoundsUpIsIdempotentAndSharesOneDirectorySync() {
        Segments segments = open().segments();
        long syncs = ledger.count(Counter.DIRECTORY_SYNCS);

        assertThat(segments.preallocate(3L * SEGMENT + 1, false)).isEqualTo(4);
        assertThat(segments.preallocate(4L * SEGMENT, false)).isZero();
        assertThat(files()).containsExactly("1", "2", "3", "4", "5");
        assertThat(segments.frontier()).isEqualTo(new Frontier(1, 5, Ledger.name(5)));
        assertThat(ledger.count(Counter.DIRECTORY_SYNCS)).isEqualTo(syncs + 1);
    }

    @Test
    void writingWhatWasPreallocatedCreatesNothingInline() {
        assertThat(open("min_wal_size=5MB").segments().preallocate()).isEqualTo(5);

        ledger.commit(5 * SEGMENT);
        assertThat(ledger.count(Counter.SEGMENTS_CREATED_INLINE)).isZero();
        assertThat(ledger.count(Counter.SEGMENT_WAIT_NANOS)).isZero();

        ledger.commit(SEGMENT);
        assertThat(ledger.count(Counter.SEGMENTS_CREATED_INLINE)).isEqualTo(1);
        assertThat(ledger.count(Counter.SEGMENT_WAIT_NANOS)).isPositive();
    }

    @Test
    void aBadAmountCreatesNothing() {
        Segments segments = open("min_wal_size=2MB", "max_wal_size=4MB").segments();
        disk.setCapacity(10L * SEGMENT);

        assertThatThrownBy(() -> segments.preallocate(0, true)).hasMessageContaining("must be positive");
        assertThatThrownBy(() -> segments.preallocate(-1, true)).hasMessageContaining("must be positive");
        assertThatThrownBy(() -> segments.preallocate(4L * SEGMENT + 1, false))
                .hasMessageContaining("more than max_wal_size (4MB)");
        assertThatThrownBy(() -> segments.preallocate(9L * SEGMENT, true))
                .hasMessageContaining("No space for 9 more segments of 1 MB, with 8 MB free");
        assertThatThrownBy(() -> segments.preallocate(Long.MAX_VALUE, true)).hasMessageContaining("No space");
        assertThat(files()).containsExactly("1");
        assertThat(segments.preallocate(8L * SEGMENT, true)).isEqualTo(8);
    }

    @Test
    void cancellingKeepsWhatIsCompleteAndLeavesNoTemporaryFile() {
        Segments segments = open().segments();

        assertThatThrownBy(() -> segments.preallocate(9L * SEGMENT, false, () -> files().contains("xlogtemp.3")))
                .isInstanceOf(CancellationException.class);
        assertThat(files()).containsExactly("1", "2", "3");
        assertThat(segments.frontier().segment()).isEqualTo(3);
    }

    @Test
    void trimmingGivesBackWhatLiesBeyondMinWalSize() {
        Segments segments = open("min_wal_size=2MB").segments();
        segments.preallocate(6L * SEGMENT, false);

        Thread trimmer = ledger.holdAt(
                InjectionPoint.TRIM_BEFORE_UNLINK,
                () -> assertThat(segments.trim()).isEqualTo(4));
        assertThat(files()).contains("7");
        assertThat(segments.frontier().segment()).isEqualTo(6);
        ledger.engine.injectionPoints().detachAll();
        ledger.join(trimmer);

        assertThat(files()).containsExactly("1", "2", "3");
        assertThat(ledger.count(Counter.SEGMENTS_REMOVED)).isEqualTo(4);
        assertThat(segments.trim()).isZero();
    }

    @Test
    void aCreatorThatLosesTheRaceNeverReplacesTheWinner() {
        Segments segments = open().segments();
        ledger.fillSegments(1);
        Thread slow = ledger.holdAt(InjectionPoint.CREATE_BEFORE_INSTALL, ledger::commit);
        Path winner = ledger.segment(2);
        disk.syncEverything();
        new Host(ledger.engine.environment()).disk().replace(winner, new byte[SEGMENT]);
        ledger.engine.injectionPoints().detachAll();
        ledger.join(slow);

        assertThat(segments.list()).extracting(SegmentStatus::origin).containsOnly(SegmentStatus.Origin.FOUND);
        assertThat(files()).containsExactly("1", "2");
        ledger.cutPowerAndRecover(disk, Survival.NOTHING);
        assertThat(ledger.transactions()).hasSize(2);
    }

    @Test
    void aFutureSegmentThatSomeoneDeletesIsMadeAgain() throws IOException {
        open().segments().preallocate(2L * SEGMENT, false);
        Files.delete(ledger.segment(2));

        ledger.fillSegments(3);
        assertThat(ledger.count(Counter.SEGMENTS_CREATED_INLINE)).isEqualTo(1);
    }

    @Test
    void autoCostsATinyDatabaseNothingAndStartsAtAQuarter() {
        open("wal_preallocate=auto");
        ledger.commit(SEGMENT / 5);
        ledger.idle(Duration.ofMinutes(1));
        assertThat(files()).containsExactly("1");

        ledger.commit(SEGMENT / 10);
        ledger.idle(Duration.ofMinutes(1));
        assertThat(files()).containsExactly("1", "2");
        assertThat(ledger.count(Counter.SEGMENTS_CREATED_AHEAD)).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 20})
    void underAutoASteadyLoadCreatesNothingInlineAfterTheFirstSecond(int megabytesPerSecond) {
        open("wal_preallocate=auto", "wal_buffers=1MB");
        Scheduler scheduler = ledger.environment.scheduler();
        long start = scheduler.nanoTime();
        long inlineAfterOneSecond = 0;
        for (int tick = 1; tick <= 400; tick++) {
            ledger.commit(megabytesPerSecond * SEGMENT / 100);
            scheduler.sleep(start + tick * 10_000_000L - scheduler.nanoTime());
            inlineAfterOneSecond = tick == 100 ? ledger.count(Counter.SEGMENTS_CREATED_INLINE) : inlineAfterOneSecond;
        }

        assertThat(ledger.count(Counter.SEGMENTS_CREATED_INLINE)).isEqualTo(inlineAfterOneSecond);
        assertThat(ledger.count(Counter.SEGMENTS_CREATED_AHEAD)).isGreaterThanOrEqualTo(3L * megabytesPerSecond);
    }

    @Test
    void autoSyncsItsZerosChunkByChunkAndStaysWithinMaxWalSize() {
        open("wal_preallocate=auto", "min_wal_size=2MB", "max_wal_size=4MB");

        assertThat(changesDuring(() -> {
                            ledger.commit(SEGMENT / 2);
                            ledger.idle(Duration.ofSeconds(1));
                        })
                        .lines()
                        .filter(line -> line.startsWith("datasync /pg_wal/xlogtemp.1")))
                .hasSize(4);
        ledger.fillSegments(20);
        ledger.idle(Duration.ofSeconds(5));
        assertThat(files()).hasSizeLessThanOrEqualTo(4);
    }

    @Test
    void aStuckPreallocatorDoesNotDelayBackgroundFlushing() {
        Engine engine = open("wal_preallocate=auto", "synchronous_commit=off");
        ledger.join(ledger.holdAt(InjectionPoint.CREATE_BEFORE_INSTALL, () -> ledger.commit(SEGMENT / 2)));

        Lsn end = ledger.commit();
        ledger.idle(Duration.ofMillis(600));

        assertThat(engine.flushLsn()).isGreaterThanOrEqualTo(end);
    }

    @ParameterizedTest
    @CsvSource({"checkpoint, 700000, 1", "checkpoint, 800000, 2", "off, 800000, 1"})
    void asInPostgresACheckpointInTheLastQuarterMakesOneSegment(String mode, int bytes, int segments) {
        Engine engine = open("wal_preallocate=" + mode);
        ledger.commit(bytes);
        engine.checkpoint();
        ledger.idle(Duration.ofSeconds(5));

        assertThat(files()).hasSize(segments);
    }
}
