package dev.miniwal.engine;

import static dev.miniwal.engine.Ledger.SEGMENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.model.Survival;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FullDiskTest extends OnSimDisk {
    @Test
    void makingASegmentAheadOfNeedFailsSoftly() {
        Engine engine = open("wal_preallocate=auto");
        disk.setCapacity(SEGMENT * 3 / 2);

        ledger.commit(SEGMENT / 2);
        ledger.idle(Duration.ofSeconds(1));

        assertThat(files()).containsExactly("1");
        assertThat(engine.isRunning()).isTrue();
        disk.setCapacity(10L * SEGMENT);
        ledger.commit(SEGMENT / 3);
        ledger.idle(Duration.ofSeconds(1));
        assertThat(files()).containsExactly("1", "2");
    }

    @ParameterizedTest
    @CsvSource({"EXT4, on, off", "EXT4, off, off", "EXT4, off, on", "COW, on, off", "COW, off, off", "STRICT, on, on"})
    void aWriteThatFindsNoRoomStopsTheEngineAndNothingIsLost(Profile profile, String zero, String fallocate) {
        disk = SimDisk.create(1, profile);
        open("wal_preallocate=auto", "wal_init_zero=" + zero, "wal_init_fallocate=" + fallocate);
        disk.setCapacity(SEGMENT * 7 / 2);

        assertThatThrownBy(() -> IntStream.range(0, 100).forEach(i -> ledger.commit(50_000)))
                .hasMessageContaining("No space left on device");
        assertThat(ledger.engine.isRunning()).isFalse();
        ledger.abandon();
        Ledger.untilStopped(ledger::open);

        disk.setCapacity(100L * SEGMENT);
        ledger.cutPowerAndRecover(disk, Survival.SEEDED);
        ledger.checkContract();
        assertThat(ledger.transactions()).hasSizeGreaterThan(20);
        assertThat(files()).noneMatch(name -> name.startsWith("xlogtemp"));
    }
}
