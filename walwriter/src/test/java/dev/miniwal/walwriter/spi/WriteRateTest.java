package dev.miniwal.walwriter.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteRateTest {
    private static final long SECOND = 1_000_000_000;

    @ParameterizedTest
    @ValueSource(ints = {1, 10, 1000})
    void aSteadyRateIsFoundHoweverOftenItIsSampledAndThenForgotten(int samplesPerSecond) {
        WriteRate rate = new WriteRate(0, 0);
        for (long sample = 1; sample <= 5L * samplesPerSecond; sample++) {
            rate.sample(sample * 1_000_000 / samplesPerSecond, sample * SECOND / samplesPerSecond);
        }
        assertThat(rate.bytesIn(SECOND)).isCloseTo(1_000_000, withinPercentage(1));

        rate.sample(5_000_000, 15 * SECOND);
        assertThat(rate.bytesIn(SECOND)).isLessThan(100);
    }
}
