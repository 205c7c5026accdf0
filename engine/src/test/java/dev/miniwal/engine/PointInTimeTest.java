package dev.miniwal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.host.spi.Host;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.Trigger;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PointInTimeTest extends OnArchive {
    private Lsn afterSecond;
    private Instant betweenSecondAndThird;

    /** A backup, then transactions 1 to 4, with ids 3 to 6, and a restore point after the second. */
    private void history() throws IOException {
        Engine engine = openPrimary();
        backUp();
        ledger.commit();
        afterSecond = ledger.commit();
        engine.backups().createRestorePoint("it's \"fine\" here");
        ledger.idle(Duration.ofSeconds(1));
        betweenSecondAndThird = ledger.environment.clock().instant();
        ledger.idle(Duration.ofSeconds(1));
        ledger.fillSegments(2);
        ledger.idle(Duration.ofSeconds(1));
    }

    private void assertRefusedUntouched(Ledger restored, String... words) throws IOException {
        Map<String, Integer> before = Ledger.fingerprint(path("restored"));
        assertThatThrownBy(restored::open).isInstanceOf(WalException.class).hasMessageContainingAll(words);
        assertThat(Ledger.fingerprint(path("restored"))).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        "recovery_target_name=,                   on,  4",
        "recovery_target=immediate,               on,  0",
        "'recovery_target_name=it''s \"fine\" here', on,  2",
        "recovery_target_xid=5,                   on,  3",
        "recovery_target_xid=5,                   off, 2",
        "recovery_target_lsn=COMMIT,              on,  2",
        "recovery_target_lsn=COMMIT,              off, 1",
        "recovery_target_time=TIME,               on,  2"
    })
    void recoveryStopsAtItsTarget(String target, String inclusive, int transactions) throws IOException {
        history();
        String setting = target.replace("COMMIT", Lsn.format(afterSecond.value() - 48))
                .replace("TIME", betweenSecondAndThird.toString());

        Ledger restored = restore("restored", "recovery", setting, "recovery_target_inclusive=" + inclusive)
                .open();

        assertThat(restored.transactions()).isEqualTo(ledger.transactions().subList(0, transactions));
        assertThat(restored.engine.control().timeline()).isEqualTo(2);
        assertThat(list("restored")).contains("backup_label.old").doesNotContain("backup_label", "recovery.signal");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-01-31 14:30:00.5+01",
                "2026-01-31 13:30:00.500",
                "2026-01-31T13:30:00.5Z",
                "2026-01-31 19:00:00.5 +05:30",
                "2026-01-31 13:30:00.5 UTC",
                "2026-01-31 14:30:00.5 Europe/Paris"
            })
    void aTargetTimeMayBeWrittenInSeveralWays(String text) {
        assertThat(ArchiveSettings.RECOVERY_TARGET_TIME.parse(text)).contains(Instant.parse("2026-01-31T13:30:00.5Z"));
    }

    @Test
    void aSecondRecoveryGoesThroughBothTimelines() throws IOException {
        history();
        Ledger second = restore("second", "recovery", "recovery_target_xid=4").open();
        second.commit();
        archive(second);
        second.commit();
        second.cutPowerAndRecover(disk, Survival.EVERYTHING);
        second.engine.close();
        assertThat(path("archive/00000002.history")).hasContent("1\t" + afterSecond + "\tafter transaction 4");

        Ledger third = restore("third", "recovery").open();
        third.engine.close();

        assertThat(third.transactions()).containsExactly(1L, 2L, 101L, 102L);
        assertThat(path("archive/00000003.history"))
                .content()
                .matches("1\t.*\n\n2\t0/400000\tno recovery target specified\n");
        assertThat(restore("fourth", "recovery", "recovery_target_timeline=current")
                        .open()
                        .transactions())
                .containsExactly(1L, 2L, 3L, 4L);
        assertThat(restore("fifth", "recovery", "recovery_target_timeline=2")
                        .open()
                        .engine
                        .control())
                .extracting(ControlInfo::timeline, ControlInfo::previousTimeline)
                .containsExactly(5, 2);
    }

    @Test
    void aBackupCopiedUnderLoadAndAcrossCheckpointsIsWhole() throws IOException {
        Engine engine = openPrimary("max_wal_size=3MB");
        ledger.fillSegments(2);
        engine.backups().start("under load");
        assertThatThrownBy(() -> engine.backups().start("again"))
                .hasMessageContaining("\"under load\" is already in progress");
        copy("primary", "backup", () -> {
            ledger.commit(400_000);
            engine.checkpoint();
        });
        assertThat(engine.segments().list().get(0).keptBy()).isEqualTo("backup in progress");
        engine.backups().stop(true, () -> false);

        assertThat(restore("restored", "recovery").open().transactions()).isEqualTo(ledger.transactions());
    }

    @Test
    void segmentsSavedFromTheDeadPrimaryAreReplayedAndItsLastBecomesPartial() throws IOException {
        history();
        ledger.commit();
        ledger.engine.segments().preallocate(2L * Ledger.SEGMENT, false);
        ledger.abandon();
        Ledger restored = restore("restored", "recovery");
        for (long segment = 4; segment <= 6; segment++) {
            Files.copy(ledger.segment(segment), restored.segment(segment), StandardCopyOption.REPLACE_EXISTING);
        }

        assertThat(changesDuring(restored::open)).contains("""
                rename /restored/pg_wal/4 to /restored/pg_wal/4.partial
                delete /restored/pg_wal/5
                delete /restored/pg_wal/6
                sync /restored/pg_wal
                """);
        restored.engine.close();

        assertThat(restored.transactions()).hasSize(5);
        assertThat(list("archive")).containsExactly("1/1", "1/2", "1/3", "1/4.partial", "00000002.history", "2/4");
    }

    @Test
    void aPausedRecoveryCanBeAimedFurtherAndThenPromoted() throws IOException {
        history();
        Ledger restored = restore("restored", "recovery", "recovery_target_xid=3", "recovery_target_action=pause")
                .open();
        assertThat(restored.engine.isInRecovery()).isTrue();
        assertThat(restored.transactions()).containsExactly(1L);
        restored.engine.close();

        assertThatThrownBy(restored.set("recovery_target_xid=4", "recovery_target_action=shutdown")::open)
                .hasMessage("recovery has reached its target at " + afterSecond
                        + ", and recovery_target_action is shutdown");

        restored.set("recovery_target_xid=5", "recovery_target_action=pause").open();
        assertThat(restored.engine.promote(Duration.ofMinutes(1))).isTrue();
        restored.commit();
        assertThat(restored.transactions()).containsExactly(1L, 2L, 3L, 101L);
    }

    @Test
    void aTargetBelowWhatIsAlreadySavedIsRefused() throws IOException {
        history();
        ledger.engine.checkpoint();
        ledger.commit();
        archive(ledger);
        Ledger restored = restore("restored", "recovery", "recovery_target_xid=7", "recovery_target_action=pause")
                .open();
        restored.engine.close();

        assertRefusedUntouched(
                restored.set("recovery_target_xid=", "recovery_target_lsn=" + afterSecond), "newer than that");
    }

    @Test
    void aGapInTheArchiveIsRefused() throws IOException {
        history();
        Files.delete(path("archive").resolve(Ledger.name(2)));

        assertRefusedUntouched(
                restore("restored", "recovery"),
                "the archive has a gap: it lacks " + Ledger.name(2) + ", and has " + Ledger.name(3));
    }

    @Test
    void aDamagedShortOrForeignSegmentIsRefusedEvenIfItIsTheLast() throws IOException {
        history();
        Ledger restored = restore("restored", "recovery");
        Path last = path("archive").resolve(Ledger.name(3));

        disk.flipBit(last, 70, 1);
        assertRefusedUntouched(restored, "the archive's " + Ledger.name(3) + " is damaged", "0/300028");
        disk.flipBit(last, 25, 1);
        assertRefusedUntouched(restored, Ledger.name(3) + " belongs to another database");
        Files.write(last, new byte[100]);
        assertRefusedUntouched(restored, Ledger.name(3) + " has 100 bytes");
    }

    @Test
    void aTargetThatIsNeverReachedOrIsAmbiguousIsRefused() throws IOException {
        history();
        Ledger restored = restore("restored", "recovery", "recovery_target_name=typo");

        assertRefusedUntouched(restored, "the log ends at 0/400000", "(at restore point \"typo\") was never reached");
        assertRefusedUntouched(restored.set("recovery_target_xid=4"), "at most one of");
        assertRefusedUntouched(
                restored.set("recovery_target_name=", "recovery_target_timeline=7"), "timeline 7 is unknown");
        assertRefusedUntouched(
                restored.set("recovery_target_timeline=latest", "archive_directory="),
                "restore_command or archive_directory must be set");
    }

    @Test
    void aBackupThatNeverFinishedIsRefusedWithOrWithoutASignalWhileItsOriginalRecovers() throws IOException {
        openPrimary().backups().start("interrupted");
        ledger.commit();
        copy("primary", "backup", () -> {});
        ledger.cutPowerAndRecover(disk, Survival.EVERYTHING);
        ledger.checkContract();
        assertThat(list("primary")).doesNotContain("backup_label");
        archive(ledger);

        assertRefusedUntouched(restore("restored", "recovery"), "short of the end of the backup: it never finished");
        Files.delete(path("restored/recovery.signal"));
        assertRefusedUntouched(new Ledger(path("restored")), "it never finished");
    }

    @Test
    void aNameCannotBreakAHistoryFileOrALabel() {
        Backups backups = openPrimary().backups();

        for (String name : List.of("two\nlines", "tab\t", "nul\0", "x".repeat(64), "\u2028")) {
            assertThatThrownBy(() -> backups.createRestorePoint(name)).isInstanceOf(IllegalArgumentException.class);
        }
        assertThatThrownBy(() -> backups.start("x\nSTART TIMELINE: 9")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> backups.stop(true, () -> false)).hasMessage("no backup is in progress");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCrashAtAnyChangeOfARecoveryEndsTheSameAndArchivesNoStrayFile(boolean power) throws IOException {
        openPrimary().segments().preallocate(5L * Ledger.SEGMENT, false);
        backUp();
        ledger.fillSegments(1);
        ledger.engine.checkpoint();
        ledger.commit();
        ledger.commit();
        archive(ledger);
        ledger.abandon();
        SimDisk prepared = disk;
        prepared.syncEverything();

        Trigger crash;
        int place = 0;
        do {
            disk = prepared.fork(++place);
            Ledger restored = restore("restored", "recovery", "recovery_target_xid=5", "recovery_target_inclusive=off");
            disk.syncEverything();
            crash = disk.inject(When.change().nth(place), power ? Fault.powerCut() : Fault.kill());
            Ledger.untilStopped(restored::open);
            crash.cancel();
            restored.abandon();
            disk.kill();

            restored.open().commit();
            restored.cutPowerAndRecover(disk, Survival.NOTHING);
            restored.fillSegments(4);
            restored.engine.checkpoint();
            restored.engine.close();
            assertThat(restored.transactions())
                    .as("crash at %s", crash.firedAt())
                    .startsWith(1L, 2L, 101L);
            assertThat(list("archive"))
                    .as("crash at %s", crash.firedAt())
                    .containsExactly("1/1", "1/2", "1/3", "00000002.history", "2/3", "2/4", "2/5", "2/6", "2/7");
            abandonOthers();
        } while (crash.fired());
        assertThat(place).isGreaterThan(80);
    }

    @Test
    void anArchiveThatGoesAwayBetweenTheTwoReadingsIsNotTakenForItsEnd() throws IOException {
        history();
        Ledger restored = restore("restored", "recovery");
        restored.listener = new WalListener() {
            @Override
            public void checkpointed(Lsn redo) {
                new Host(Environment.system()).disk().delete(path("archive").resolve(Ledger.name(3)));
            }
        };

        assertThatThrownBy(restored::open).hasMessageContaining("it is known to reach 0/400000");
    }

    @Test
    void aTimelineWhoseHistoryIsLostIsNotPassedOver() throws IOException {
        history();
        restore("second", "recovery").open().engine.close();
        Files.delete(path("archive/00000002.history"));

        assertRefusedUntouched(restore("restored", "recovery"), "timeline 2 is unknown");
    }

    @Test
    void aBlankSegmentFromTheBackupIsNeverArchivedAsPartial() throws IOException {
        openPrimary().segments().preallocate(1, false);
        backUp();
        ledger.commit();
        ledger.fillSegments(1);
        ledger.idle(Duration.ofSeconds(1));
        restore("second", "recovery", "recovery_target_xid=4").open().engine.close();

        restore("third", "recovery", "recovery_target_xid=3").open().engine.close();

        assertThat(list("archive")).contains("3/2").noneMatch(name -> name.endsWith(".partial"));
    }

    @Test
    void aBackupWithItsOwnLogSurvivesAKillAsItsLabelIsRetired() throws IOException {
        Engine engine = openPrimary("archive_mode=off", "wal_keep_size=10MB");
        engine.backups().start("self-contained");
        copy("primary", "restored", () -> {});
        ledger.fillSegments(1);
        engine.checkpoint();
        engine.backups().stop(true, () -> false);
        Ledger restored = new Ledger(path("restored"));
        for (long segment = 1; segment <= 2; segment++) {
            Files.copy(ledger.segment(segment), restored.segment(segment), StandardCopyOption.REPLACE_EXISTING);
        }
        ledger.abandon();
        disk.inject(When.rename("backup_label"), Fault.kill());
        Ledger.untilStopped(restored::open);
        disk.restart();

        assertThat(restored.open().transactions()).containsExactly(1L);
        restored.abandon();
    }
}
