package dev.miniwal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Shell commands need real files. The folder's name is as awkward as a shell could wish. */
@Timeout(60)
class ArchiveCommandTest {
    private Path home;
    private Ledger ledger;

    @BeforeEach
    void makeHome(@TempDir Path temporary) throws IOException {
        assumeTrue(Files.isExecutable(Path.of("/bin/sh")), "commands need /bin/sh");
        home = temporary.resolve("it's \"$HOME\" `here`; %f");
        Files.createDirectories(home.resolve("archive"));
        ledger = new Ledger(home.resolve("primary"), "archive_mode=on", "archive_command=cp %p ../archive/%f");
    }

    @AfterEach
    void abandon() {
        ledger.abandon();
    }

    private Path copyPrimary() throws IOException {
        Path copy = home.resolve("copy");
        try (Stream<Path> files = Files.walk(home.resolve("primary"))) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(home.resolve("primary").relativize(file)));
            }
        }
        return copy;
    }

    private Ledger restoreColdCopyWith(String command) throws IOException {
        ledger.open().engine.close();
        Path copy = copyPrimary();
        ledger.open().fillSegments(3);
        ledger.engine.close();
        Files.createFile(copy.resolve("recovery.signal"));
        return new Ledger(copy, "restore_command=" + command);
    }

    @Test
    void commandsArchiveAndRestore() throws IOException {
        Ledger restored = restoreColdCopyWith("cp \"../archive/%f\" '%p'").open();
        restored.engine.close();

        assertThat(restored.transactions()).containsExactly(1L, 2L, 3L);
        assertThat(home.resolve("copy/pg_wal/RECOVERYXLOG")).doesNotExist();
    }

    @Test
    void aGapIsFoundThroughACommandToo() throws IOException {
        Ledger restored = restoreColdCopyWith("cp ../archive/%f %p");
        Files.delete(home.resolve("archive").resolve(Ledger.name(3)));

        assertThatThrownBy(restored::open).hasMessageContaining("the archive has a gap: it lacks " + Ledger.name(3));
    }

    @Test
    void aRestoreCommandThatCannotRunIsNotTakenForTheEndOfTheArchive() throws IOException {
        assertThatThrownBy(restoreColdCopyWith("no-such-program %f %p")::open)
                .hasMessageContainingAll("exited with status 127", "no-such-program");
    }

    @Test
    void aFailingCommandIsReportedWithWhatItPrinted() {
        ledger.set("archive_command=echo 100%% full >&2; exit 3").open().fillSegments(1);
        ledger.engine.close();

        assertThat(ledger.engine.backups().archiverStatus().failure())
                .contains("archive_command exited with status 3: 100% full");
        assertThat(ledger.segment(1)).exists();
    }

    @Test
    void aHangingCommandBlocksNeitherCommitsNorAShutdownAndIsEnded() throws IOException {
        ledger.set("archive_command=echo $$ >../pid; exec sleep 600").open().fillSegments(3);
        ledger.engine.checkpoint();
        ledger.engine.close();
        ProcessHandle.of(Long.parseLong(Files.readString(home.resolve("pid")).strip()))
                .ifPresent(command -> command.onExit().join());

        ledger.set("archive_command=cp %p ../archive/%f").open().engine.close();
        assertThat(home.resolve("archive").toFile().list()).contains(Ledger.name(1), Ledger.name(2), Ledger.name(3));
    }

    @Test
    void aBackupRestoredToItsOriginalsPathIsStillABackup() throws IOException {
        ledger.open().engine.backups().start("unfinished");
        copyPrimary();
        ledger.abandon();
        Files.move(home.resolve("primary"), home.resolve("dead"));
        Files.move(home.resolve("copy"), home.resolve("primary"));

        assertThatThrownBy(ledger.set("restore_command=echo no such volume; exit 1")::open)
                .hasMessageContainingAll("it never finished", "no such volume");
    }

    @Test
    void aStandbyTakesANewRestoreCommandAtAReload() throws IOException {
        restoreColdCopyWith("");
        Path copy = home.resolve("copy");
        Files.move(copy.resolve("recovery.signal"), copy.resolve("standby.signal"));
        Files.writeString(copy.resolve("miniwal.conf"), "restore_command = 'false'");
        ledger = new Ledger(copy).open();
        assertThat(ledger.transactions()).isEmpty();

        Files.writeString(copy.resolve("miniwal.conf"), "restore_command = 'cp ../archive/%f %p'");
        ledger.engine.reloadSettings();
        ledger.engine.promote(Duration.ofMinutes(1));

        assertThat(ledger.transactions()).containsExactly(1L, 2L, 3L);
    }
}
