package dev.miniwal.simdisk;

import static dev.miniwal.simdisk.Io.datasync;
import static dev.miniwal.simdisk.Io.list;
import static dev.miniwal.simdisk.Io.open;
import static dev.miniwal.simdisk.Io.rename;
import static dev.miniwal.simdisk.Io.sectors;
import static dev.miniwal.simdisk.Io.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.simdisk.model.CostModel;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.When;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The trace, the clock, and the order of listings. */
class ObservationTest extends OnDisk {
    @Test
    void theTraceReadsAsATranscript() throws IOException {
        disk.startTrace();
        disk.inject(When.write("a"), Fault.shortWrite(2));
        disk.inject(When.sync("b"), Fault.ioError());
        try (FileChannel channel = open(a)) {
            channel.write(Io.bytes("abc"));
            Io.reserve(a, 100);
            rename(a, b);
            assertThatIOException().isThrownBy(() -> channel.force(false));
            channel.read(ByteBuffer.allocate(10));
            channel.truncate(1);
        }
        disk.kill();
        Files.deleteIfExists(a);
        disk.inject(When.any(), Fault.powerCut());
        assertThatIOException().isThrownBy(() -> Files.createDirectory(c));
        assertThat(disk.traceText()).isEqualTo("""
                #1 create /a
                #2 write /a 2 bytes at 0
                #3 reserve /a to 100 bytes
                #4 rename /a to /b
                #5 datasync /b failed: Input/output error
                #6 read /b 10 bytes at 2
                #7 truncate /b to 1 bytes
                -- kill
                #8 delete /a failed: NoSuchFileException
                #9 mkdir /c failed: crashed
                -- power cut
                """);
    }

    @Test
    void whatWasNeverRecordedIsNotPassedOffAsEmpty() {
        assertThatIllegalStateException().isThrownBy(disk::trace).withMessageContaining("startTrace()");
        assertThatIllegalStateException().isThrownBy(disk::dropped);
    }

    @Test
    void aSyncPaysForLatencyForEachDirtySectorOnceAndForMetadata() throws IOException {
        disk.setCostModel(new CostModel("slow", Duration.ofSeconds(100), Io.SECTOR, Duration.ofSeconds(10)));
        List<Long> seconds = new ArrayList<>();
        disk.beforeEachOperation(nanos -> seconds.add(TimeUnit.NANOSECONDS.toSeconds(nanos)));
        try (FileChannel channel = open(a)) {
            channel.write(Io.bytes(sectors("ABC")));
            channel.force(false);
            channel.write(Io.bytes("x"), 0);
            channel.write(Io.bytes("y"), 1);
            channel.force(false);
        }
        assertThat(seconds).containsExactly(10L, 0L, 113L, 0L, 0L, 101L);
        assertThat(disk.modelledTime()).hasSeconds(224);
    }

    @Test
    void theSmallCloudDiskMovesFiveMebibytesASecond() throws IOException {
        Files.write(a, new byte[10 << 20]);
        disk.setCostModel(CostModel.SMALL_CLOUD_DISK);
        datasync(a);
        assertThat(disk.modelledTime()).hasMillis(2003);
        assertThat(CostModel.SMALL_CLOUD_DISK).hasToString("small cloud disk (modelled)");
    }

    @Test
    void otherThreadsCanUseTheDiskWhileOneWaitsInTheHook() throws IOException {
        List<Long> seenByAnother = new ArrayList<>();
        disk.beforeEachOperation(nanos -> seenByAnother.add(CompletableFuture.supplyAsync(disk::operationCount)
                .orTimeout(30, TimeUnit.SECONDS)
                .join()));
        write(a, 0, "x");
        assertThat(seenByAnother).containsExactly(0L, 1L);
    }

    @Test
    void theSeedOrdersAListing() throws IOException {
        for (char name = 'a'; name < 'm'; name++) {
            Files.createFile(root.resolve(String.valueOf(name)));
        }
        List<String> order = list(root);
        assertThat(list(disk.fork().root())).isEqualTo(order);
        assertThat(list(disk.fork(2).root())).isNotEqualTo(order).containsExactlyInAnyOrderElementsOf(order);
    }

    @Test
    void whatTheDiskCannotDoFailsClearly() throws IOException {
        try (FileChannel channel = open(a)) {
            assertThatThrownBy(() -> channel.map(FileChannel.MapMode.READ_WRITE, 0, 1))
                    .isInstanceOf(UnsupportedOperationException.class)
                    .hasMessageContaining("only as READ_ONLY");
        }
        assertThatThrownBy(a::toFile).hasMessageContaining("use java.nio.file.Files");
        assertThatThrownBy(() -> Files.createLink(b, a)).hasMessage("simdisk has no hard links");
    }
}
