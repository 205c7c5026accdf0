package dev.miniwal.simdisk;

import static dev.miniwal.simdisk.Io.datasync;
import static dev.miniwal.simdisk.Io.rename;
import static dev.miniwal.simdisk.Io.reserve;
import static dev.miniwal.simdisk.Io.sectors;
import static dev.miniwal.simdisk.Io.sync;
import static dev.miniwal.simdisk.Io.write;
import static dev.miniwal.simdisk.model.Profile.COW;
import static dev.miniwal.simdisk.model.Profile.EXT4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.simdisk.model.Profile;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OtherProfilesTest extends OnDisk {
    @ParameterizedTest
    @EnumSource(names = {"EXT4", "COW"})
    void directoryOperationsSurviveInOrder(Profile profile) throws IOException {
        use(profile);
        Files.createDirectory(a);
        Files.createFile(b);
        assertThat(crashStates()).containsExactlyInAnyOrder("", "a/", "a/ b=");
        sync(a);
        assertThat(crashStates()).containsExactly("a/ b=");
    }

    @Test
    void onExt4AFullSyncCommitsTheJournalAndADataSyncOfAnOverwriteDoesNot() throws IOException {
        use(EXT4);
        givenDurable(a, "\0\0\0");
        rename(a, b);
        write(b, 0, "new");
        datasync(b);
        assertThat(crashStates()).containsExactlyInAnyOrder("a=new", "b=new");
        sync(b);
        assertThat(crashStates()).containsExactly("b=new");
    }

    @Test
    void onExt4AFilesSyncCommitsTheJournalOnlyUpToItsOwnLastChange() throws IOException {
        use(EXT4);
        givenDurable(a, "x");
        write(a, 1, "y");
        Files.createFile(b);
        sync(a);
        assertThat(crashStates()).containsExactlyInAnyOrder("a=xy", "a=xy b=");
        sync(a);
        assertThat(crashStates()).containsExactlyInAnyOrder("a=xy", "a=xy b=");
        write(a, 2, "z");
        sync(a);
        assertThat(crashStates()).containsExactly("a=xyz b=");
    }

    @Test
    void onExt4ADataSyncOfAnAppendCommitsTheJournal() throws IOException {
        use(EXT4);
        givenDurable(a, "x");
        rename(a, b);
        write(b, 1, "y");
        datasync(b);
        assertThat(crashStates()).containsExactly("b=xy");
    }

    @Test
    void onExt4ADataSyncOfReservedSpaceCommitsTheJournal() throws IOException {
        use(EXT4);
        reserve(Files.createFile(a), 3);
        disk.syncEverything();
        rename(a, b);
        write(b, 0, "x");
        datasync(b);
        assertThat(crashStates()).containsExactly("b=x..");
    }

    @Test
    void onCowNoWriteIsTorn() throws IOException {
        use(COW);
        givenDurable(a, sectors("OO"));
        write(a, 0, sectors("NN"));
        write(a, Io.SECTOR, sectors("XX"));
        assertThat(crashStates()).containsExactlyInAnyOrder("a=OO", "a=NN", "a=NXX");
    }
}
