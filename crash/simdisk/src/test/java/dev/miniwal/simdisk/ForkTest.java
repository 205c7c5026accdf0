package dev.miniwal.simdisk;

import static dev.miniwal.simdisk.Io.open;
import static dev.miniwal.simdisk.Io.show;
import static dev.miniwal.simdisk.Io.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.miniwal.simdisk.model.Survival;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ForkTest extends OnDisk {
    @Test
    void aForkHasTheSameUnsyncedWorkAndThenGoesItsOwnWay() throws IOException {
        givenDurable(a, "old");
        write(a, 0, "new");
        SimDisk fork = disk.fork();
        write(fork.root().resolve("b"), 0, "x");
        assertThat(Io.crashStates(fork)).contains("a=old", "a=new b=x");
        fork.cutPower();
        assertThat(crashStates()).containsExactlyInAnyOrder("a=old", "a=new");
        assertThat(fork.root()).isNotEqualTo(root);
        assertThat(Files.getAttribute(fork.root(), "fileKey")).isNotEqualTo(Files.getAttribute(root, "fileKey"));
    }

    @Test
    void forkingCopiesNoData() throws IOException {
        byte[] data = new byte[16 << 20];
        new Random(1).nextBytes(data);
        Files.write(a, data);
        disk.fork();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        SimDisk fork = disk.fork();
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(64 << 10);
        assertThat(Files.mismatch(a, fork.root().resolve("a"))).isEqualTo(-1);
    }

    @Test
    void aTebibyteOfHoleAndReservationFitsInMemory() throws IOException {
        write(a, 1L << 40, "x");
        Io.reserve(a, 1L << 39);
        disk.cutPower(Survival.EVERYTHING);
        ByteBuffer end = ByteBuffer.allocate(9);
        try (FileChannel channel = open(a)) {
            channel.read(end, (1L << 40) - 1);
        }
        assertThat(Io.text(end)).isEqualTo("\0x");
    }

    @Test
    void anImportIsDurableAndAnExportIsNoOperation(@TempDir Path real) throws IOException {
        write(Files.createDirectories(real.resolve("in/d/empty")).resolveSibling("f"), 2, "x");
        disk.importFrom(real.resolve("in"), a.resolve("data"));
        assertThat(crashStates()).containsExactly("a/ a/data/ a/data/d/ a/data/d/empty/ a/data/d/f=..x");
        long operations = disk.operationCount();
        disk.exportTo(a.resolve("data"), real.resolve("out"));
        assertThat(show(real.resolve("out"))).isEqualTo(show(real.resolve("in")));
        assertThat(disk.operationCount()).isEqualTo(operations);
    }

    @Test
    void aWrongExportChangesNothing(@TempDir Path real) throws IOException {
        write(a, 0, "simulated");
        write(real.resolve("a"), 0, "real");
        assertThatThrownBy(() -> disk.exportTo(root, real)).isInstanceOf(DirectoryNotEmptyException.class);
        assertThatThrownBy(() -> disk.exportTo(b, real.resolve("b"))).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> disk.exportTo(real, root)).isInstanceOf(ProviderMismatchException.class);
        assertThat(show(real)).isEqualTo("a=real");
    }
}
