package dev.miniwal.simdisk;

import static dev.miniwal.simdisk.Io.SECTOR;
import static dev.miniwal.simdisk.Io.bytes;
import static dev.miniwal.simdisk.Io.datasync;
import static dev.miniwal.simdisk.Io.rename;
import static dev.miniwal.simdisk.Io.reserve;
import static dev.miniwal.simdisk.Io.sectors;
import static dev.miniwal.simdisk.Io.sync;
import static dev.miniwal.simdisk.Io.truncate;
import static dev.miniwal.simdisk.Io.write;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each test lists every state that a power cut may leave. A capital is a whole sector, and a dot stands for zeros. */
class StrictProfileTest extends OnDisk {
    @Test
    void anySubsetOfAWritesSectorsSurvives() throws IOException {
        givenDurable(a, sectors("OO"));
        write(a, 0, sectors("NN"));
        assertThat(crashStates()).containsExactlyInAnyOrder("a=OO", "a=NO", "a=ON", "a=NN");
    }

    @Test
    void aSectorIsAsSomeWriteLeftItAndNeverAMixture() throws IOException {
        givenDurable(a, "---");
        write(a, 0, "x");
        write(a, 2, "y");
        assertThat(crashStates()).containsExactlyInAnyOrder("a=---", "a=x--", "a=x-y");
    }

    @Test
    void sizeAndDataSurviveSeparately() throws IOException {
        givenDurable(a, "old");
        write(a, 3, "new");
        assertThat(crashStates()).containsExactlyInAnyOrder("a=old", "a=old...", "a=oldnew");
    }

    @Test
    void aTruncationIsWholeOrAbsent() throws IOException {
        givenDurable(a, sectors("ABC"));
        truncate(a, SECTOR);
        assertThat(crashStates()).containsExactlyInAnyOrder("a=ABC", "a=A");
    }

    @Test
    void aReservationIsNotDurableUntilSynced() throws IOException {
        givenDurable(a, "x");
        reserve(a, 3);
        assertThat(crashStates()).containsExactlyInAnyOrder("a=x", "a=x..");
        datasync(a);
        assertThat(crashStates()).containsExactly("a=x..");
    }

    @Test
    void syncingAFileDoesNothingForItsName() throws IOException {
        write(a, 0, "x");
        sync(a);
        assertThat(crashStates()).containsExactlyInAnyOrder("", "a=x");
    }

    @Test
    void syncingADirectoryDoesNothingForItsFiles() throws IOException {
        write(a, 0, "x");
        sync(root);
        assertThat(crashStates()).containsExactlyInAnyOrder("a=", "a=.", "a=x");
    }

    @Test
    void syncingADirectoryDoesNothingForItsOwnName() throws IOException {
        Files.createFile(Files.createDirectory(a).resolve("x"));
        sync(a);
        assertThat(crashStates()).containsExactlyInAnyOrder("", "a/ a/x=");
    }

    @Test
    void anySubsetOfDirectoryOperationsSurvives() throws IOException {
        givenDurable(a, "x");
        Files.createFile(b);
        Files.delete(a);
        assertThat(crashStates()).containsExactlyInAnyOrder("a=x", "a=x b=", "", "b=");
    }

    @Test
    void aRenameIsAtomic() throws IOException {
        givenDurable(a, "new");
        givenDurable(b, "old");
        rename(a, b);
        assertThat(crashStates()).containsExactlyInAnyOrder("a=new b=old", "b=new");
    }

    @Test
    void aRenamedFileHasExactlyOneName() throws IOException {
        givenDurable(a, "x");
        rename(a, b);
        rename(b, c);
        Files.createFile(a);
        assertThat(crashStates()).containsExactlyInAnyOrder("a=x", "b=x", "c=x", "a= b=x", "a= c=x");
    }

    @Test
    void aRenameAcrossDirectoriesIsDurableWithEither() throws IOException {
        Files.createDirectory(a);
        givenDurable(b, "x");
        rename(b, c);
        rename(c, a.resolve("c"));
        sync(a);
        assertThat(crashStates()).containsExactly("a/ a/c=x");
    }

    @Test
    void directoriesNeverEndUpInsideEachOther() throws IOException {
        Files.createDirectories(a.resolve("b"));
        disk.syncEverything();
        rename(a.resolve("b"), b);
        rename(a, b.resolve("a"));
        assertThat(crashStates()).containsExactlyInAnyOrder("a/ a/b/", "a/ b/", "b/ b/a/");
    }

    @Test
    void aMoveThatIsNotAtomicCanLeaveNoTarget() throws IOException {
        givenDurable(a, "new");
        givenDurable(b, "old");
        Files.move(a, b, REPLACE_EXISTING);
        assertThat(crashStates()).containsExactlyInAnyOrder("a=new b=old", "a=new", "b=new");
    }

    @Test
    void syncedDataCanComeBackUnderItsOldName() throws IOException {
        givenDurable(a, "old");
        rename(a, b);
        write(b, 0, "new");
        sync(b);
        assertThat(crashStates()).containsExactlyInAnyOrder("a=new", "b=new");
    }

    @ParameterizedTest
    @EnumSource(names = {"SYNC", "DSYNC"})
    void aSynchronousWriteIsDurableWhenItReturns(StandardOpenOption option) throws IOException {
        givenDurable(a, "");
        try (FileChannel channel = FileChannel.open(a, StandardOpenOption.WRITE, option)) {
            channel.write(bytes("x"));
        }
        assertThat(crashStates()).containsExactly("a=x");
    }

    @Test
    void writeThenRenameWithNoSyncIsCaught() throws IOException {
        givenDurable(b, "old");
        write(a, 0, "new");
        rename(a, b);
        assertThat(crashStates()).contains("b=", "b=...");
    }

    @Test
    void writeSyncRenameSyncIsSafe() throws IOException {
        givenDurable(b, "old");
        write(a, 0, "new");
        sync(a);
        rename(a, b);
        assertThat(crashStates()).containsExactlyInAnyOrder("b=old", "a=new b=old", "b=new");
        sync(root);
        assertThat(crashStates()).containsExactly("b=new");
    }
}
