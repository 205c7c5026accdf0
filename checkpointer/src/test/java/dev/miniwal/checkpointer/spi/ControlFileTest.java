package dev.miniwal.checkpointer.spi;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Host;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.Trigger;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.spi.format.CheckpointPayload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ControlFileTest {
    private final SimDisk simulated = SimDisk.create(1);
    private final Path path = simulated.root().resolve("control");

    private static Disk disk() {
        return new Host(Environment.system()).disk();
    }

    private static ControlData at(long redoLsn) {
        CheckpointPayload checkpoint = new CheckpointPayload(redoLsn, 1, 1, true, 1, 1L << 40, 1234);
        return new ControlData(
                42,
                1 << 20,
                false,
                new ControlData.Recorded(redoLsn + 32, redoLsn + 152, checkpoint),
                new ControlData.Owner("café", true),
                new ControlData.Cut(7, 8),
                new ControlData.MinRecoveryPoint(9, 2));
    }

    @BeforeEach
    void initialize() throws IOException {
        Files.createFile(path);
        ControlFile.initialize(disk(), path, at(1000));
        simulated.syncEverything();
    }

    @Test
    void eitherCopyAloneGivesTheLatestData() throws IOException {
        ControlFile.read(disk(), path).write(at(2000));

        for (int offset : IntStream.concat(IntStream.range(0, 512), IntStream.range(4096, 4608))
                .toArray()) {
            simulated.flipBit(path, offset, offset % 8);
            assertThat(ControlFile.read(disk(), path).data()).isEqualTo(at(2000));
            simulated.flipBit(path, offset, offset % 8);
        }
    }

    @Test
    void tearingOneWriteAfterAnotherAlwaysLeavesACopy() throws IOException {
        Random random = new Random(1);
        long redoLsn = 1000;
        for (int round = 0; round < 50; round++) {
            ControlFile control = ControlFile.read(disk(), path);
            long before = redoLsn;
            Trigger cut = simulated.inject(
                    When.write("control").nth(1 + random.nextInt(2)).onceDone(), Fault.powerCut(Survival.EVERYTHING));
            assertThatThrownBy(() -> control.write(at(before + 1000))).isInstanceOf(DiskException.class);
            simulated.restart();
            simulated.flipBit(path, cut.firedAt().orElseThrow().offset() + 300, 0);

            redoLsn = ControlFile.read(disk(), path).data().redoLsn();
            assertThat(redoLsn).isIn(before, before + 1000);
        }
    }

    @Test
    void damageToBothCopiesIsRefused() throws IOException {
        simulated.flipBit(path, 30, 1);
        simulated.flipBit(path, 4096 + 30, 1);

        assertThatThrownBy(() -> ControlFile.read(disk(), path))
                .hasMessageStartingWith("the control file \"/control\" is damaged");
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        ByteBuffer bytes =
                ByteBuffer.wrap(Files.readAllBytes(path)).order(LITTLE_ENDIAN).putInt(8, 2);
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.array(), 0, 508);
        Files.write(path, bytes.putInt(508, (int) checksum.getValue()).array());

        assertThatThrownBy(() -> ControlFile.read(disk(), path)).hasMessageContaining("is in format 2");
    }
}
