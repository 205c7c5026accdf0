package dev.miniwal.checkpointer.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.wal.Preallocation;
import dev.miniwal.wal.spi.format.LogLayout;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecycleEstimateTest {
    private static final long MB = 1 << 20;
    private static final LogLayout LAYOUT = new LogLayout(16 << 20);

    private final RecycleEstimate estimate = new RecycleEstimate(LAYOUT);

    private static CheckpointOptions defaultsKeeping(long keepBytes) {
        return new CheckpointOptions(
                Duration.ofMinutes(5),
                0.9,
                Duration.ofSeconds(30),
                true,
                80 * MB,
                1024 * MB,
                keepBytes,
                Duration.ZERO,
                true,
                true,
                Preallocation.AUTO,
                true,
                1);
    }

    @Test
    void theDefaultsCallForACheckpointEvery33Segments() {
        assertThat(defaultsKeeping(0).segmentsPerCheckpoint(LAYOUT)).isEqualTo(33);
    }

    @Test
    void theEstimateRisesAtOnceAndSinksSlowly() {
        assertThat(LongStream.of(1000, 5000, 0, 0).map(estimate::noteDistance))
                .containsExactly(1000L, 5000L, 4500L, 4050L);
    }

    @ParameterizedTest
    @CsvSource({"0, 104", "160, 121", "1600, 163"})
    void recyclingFollowsTheEstimateBetweenMinAndMaxWalSize(long distanceMegabytes, long limit) {
        estimate.noteDistance(distanceMegabytes * MB);

        assertThat(estimate.recycleLimit(LAYOUT.segmentStart(100), defaultsKeeping(0)))
                .isEqualTo(limit);
    }

    @ParameterizedTest
    @CsvSource({"0, 100", "32, 100", "160, 93"})
    void walKeepSizeCountsBackFromTheEndOfTheLog(long keepMegabytes, long firstKept) {
        WalRetention kept = new WalRetention(LAYOUT, () -> defaultsKeeping(keepMegabytes * MB), List.of());

        assertThat(kept.firstKept(LAYOUT.segmentStart(100) + 40, LAYOUT.segmentStart(103) + 40))
                .isEqualTo(firstKept);
    }
}
