package dev.miniwal.simdisk;

import static dev.miniwal.simdisk.Io.open;
import static dev.miniwal.simdisk.Io.read;
import static dev.miniwal.simdisk.Io.reserve;
import static dev.miniwal.simdisk.Io.sync;
import static dev.miniwal.simdisk.Io.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.simdisk.model.Profile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class SpaceTest extends OnDisk {
    @Test
    void theWriteThatFillsTheDiskIsShortAndTheNextFails() throws IOException {
        disk.setCapacity(5);
        write(a, 0, "abc");
        assertThat(write(a, 1, "123456")).isEqualTo(4);
        findsNoSpace(() -> write(a, 5, "x"));
        write(a, 0, "z");
        assertThat(read(a)).isEqualTo("z1234");
        disk.setCapacity(6);
        assertThat(write(a, 5, "x")).isEqualTo(1);
    }

    @Test
    void aHoleTakesNoSpaceButZerosDo() throws IOException {
        disk.setCapacity(10);
        write(a, 1L << 40, "\0\0\0");
        assertThat(free()).isEqualTo(7);
    }

    @Test
    void aDeletedFileKeepsItsSpaceUntilItIsClosedOrTheProgramDies() throws IOException {
        disk.setCapacity(10);
        write(a, 0, "abc");
        write(b, 0, "de");
        try (FileChannel second = open(b)) {
            try (FileChannel first = open(a)) {
                Files.delete(a);
                Files.delete(b);
                assertThat(free()).isEqualTo(10 - first.size() - second.size());
            }
            assertThat(free()).isEqualTo(8);
            disk.kill();
            assertThat(free()).isEqualTo(10);
        }
    }

    @Test
    void reservingGrowsAFileKeepsItsDataAndSecuresLaterWrites() throws IOException {
        assertThat(root.getFileSystem().supportedFileAttributeViews()).containsExactly("basic", "space");
        disk.setCapacity(5);
        write(a, 1, "x");
        reserve(a, 5);
        reserve(a, 2);
        assertThat(read(a)).isEqualTo("\0x\0\0\0");
        assertThat(Files.getAttribute(a, "space:reserved")).isEqualTo(5L);
        findsNoSpace(() -> write(b, 0, "x"));
        findsNoSpace(() -> reserve(a, 6));
        assertThat(write(a, 0, "12345")).isEqualTo(5);
    }

    @Test
    void wrongReservationsAreRefused() throws IOException {
        Files.createFile(a);
        assertThatIllegalArgumentException().isThrownBy(() -> reserve(a, -1));
        assertThatIOException().isThrownBy(() -> reserve(a, Long.MAX_VALUE)).withMessage("/a: File too large");
        assertThatIOException().isThrownBy(() -> reserve(root, 1)).withMessage("/: Is a directory");
        assertThatThrownBy(() -> reserve(b, 1)).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void onCowZeroFillingSecuresNothingAndASyncFreesTheOldCopy() throws IOException {
        use(Profile.COW);
        disk.setCapacity(6);
        givenDurable(a, "\0\0\0\0");
        write(a, 0, "xy");
        findsNoSpace(() -> write(a, 2, "z"));
        sync(a);
        assertThat(free()).isEqualTo(2);
    }

    private long free() throws IOException {
        return Files.getFileStore(root).getUsableSpace();
    }

    private static void findsNoSpace(ThrowingCallable call) {
        assertThatIOException().isThrownBy(call).withMessageEndingWith("No space left on device");
    }
}
