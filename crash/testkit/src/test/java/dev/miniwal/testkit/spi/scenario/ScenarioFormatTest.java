package dev.miniwal.testkit.spi.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.testkit.spi.step.SetupSteps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class ScenarioFormatTest {
    private static ScenarioFile parse(String steps) {
        return ScenarioFile.parse("t", ScenarioFile.HEADER + "\n" + steps.indent(4));
    }

    private static String problems(String steps) {
        return String.join("\n", Report.of(parse(steps)).problems());
    }

    @Test
    void everyStepIsWrittenAsItIsRead() {
        String steps = """
                seed -7
                disk cow
                segments of 16MB
                set wal_buffers = 32kB
                set disable_safeguards = 'clear_tail, record_crc'
                reset wal_buffers
                use standby
                start
                recover
                stop
                alice> select 1,
                >   2 &
                remember lsn
                alice fills the page
                alice fills the segment, leaving 16 bytes &
                wait 200ms
                wait for bob
                wait until select true
                hold at recycle-before-sync
                wait until held at recycle-before-sync
                release recycle-before-sync
                kill
                kill after the 22nd change
                cut power
                use machine east
                clone main
                cut link to main
                delay link to main by 50ms
                heal link to main
                catch up with main
                check standby east
                bob audits the ledger &
                show log with "lost"
                put bytes 00ff at ${place} of data/${file}
                cut power before the next sync of pg_wal/*, keeping nothing
                cut power, keeping half
                fail every write of **.tmp
                fail the 11th operation
                disk size 8MB
                disk speed network-ssd
                fill disk, leaving 64kB
                heal disk
                list data/pg_wal as synced
                show file data/miniwal.conf
                copy data to backup
                create backup/recovery.signal
                write "a \\"b\\", c\\n" to note
                delete backup
                damage byte 100 of note
                begin trace
                show trace of pg_wal
                show losses
                show space
                show record at 0/100028
                show record at ${lsn}
                time alice> select 1
                disk ext4
                create ledger
                alice puts row 1 of 100 bytes
                alice puts rows 1 to 40 of 0 bytes, asynchronously &
                bob deletes rows 2 to 3, then rolls back
                check contract
                """;
        assertThat(ScenarioFile.format("Prose.", parse(steps).steps())).endsWith("Prose.\n\n" + steps.indent(4));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            cut the power ~ t:2:9: expected "power" or "link to", found "the"
            cut power, keeping some ~ t:2:24: expected "nothing", "half" or "everything", found "some"
            kill now ~ t:2:10: expected the end of the line, found "now"
            wait 5 ~ t:2:10: expected a time such as 200ms, up to 1d, found "5"
            fail the 0th sync ~ t:2:14: expected "next", or a place such as 2nd, found "0th"
            fail the next sync of pg_wal/ ~ t:2:27: expected a path or a pattern
            alice puts rows 5 to 4 of 1 bytes ~ t:2:26: expected a number from 5 to 100000, found "4"
            alice> ~ t:2:11: expected SQL, found the end of the line
            time alice> ~ t:2:16: expected SQL, found the end of the line
            time alice> select 1 & ~ t:2:10: expected work on a connection, with no &
            show record at 100 ~ t:2:20: expected an LSN such as 0/100028, found "100"
            select 1 ~ t:2:5: expected SQL after a name
            | 1 ~ t:2:5: expected a step
            write "a\\q" to b ~ t:2:11: expected text in double quotes
            set Archive_Command = 'true' ~ t:2:9: a scenario cannot run a command
            """)
    void aMistakeNamesItsPlaceAndWhatWasExpected(String line, String message) {
        assertThatThrownBy(() -> parse(line))
                .isInstanceOf(ScenarioException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void theShapeOfTheFileIsCheckedToo() {
        assertThatThrownBy(() -> ScenarioFile.parse("t", "")).hasMessageStartingWith("t:1:1: expected \"miniwal");
        assertThatThrownBy(() -> ScenarioFile.parse("t", "miniwal scenario 2")).hasMessageContaining("newer miniwal");
        assertThatThrownBy(() -> ScenarioFile.parse("t", "miniwal scenario 1\n\ncut power"))
                .hasMessage("t:3:1: expected prose, found a step; indent it");
        assertThatThrownBy(() -> ScenarioFile.parse("t", "miniwal scenario 1\n start\ncut powr"))
                .hasMessageStartingWith("t:3:1: expected an indented step");
        assertThatThrownBy(() -> parse("start\nseed 2")).hasMessageStartingWith("t:3:5: expected \"seed 2\" before");
    }

    @Test
    void lineEndsMarksTabsAndTrailingSpacesChangeNothing(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(
                directory.resolve("t"),
                "\uFEFFminiwal scenario 1 \r\n\t\r\n\ta>\tselect 1 as n\t&\t\r\n  wait\tfor  a \r\n\t|\tn \r\n\t| -\r\n | 1");
        assertThat(Report.of(ScenarioFile.read(file)).problems()).isEmpty();
    }

    @Test
    void aMismatchIsShownAsADiff() {
        assertThat(problems("""
                a> select n from generate_series(1, 2) n
                | n
                | ---
                | 1
                | 3
                """)).isEqualTo("""
                t:2: a> select n from generate_series(1, 2) n
                    | n
                    | ---
                    | 1
                  - | 3
                  + | 2""");
    }

    @ParameterizedTest
    @CsvSource({
        "a...d, abcd, true",
        "a...b...b, ab, false",
        "ab...bc, abc, false",
        "a;...;d, a;d, true",
        "...;b, b;a, false",
        "a, a;a, false",
        "a  b, a b, true"
    })
    void threeDotsStandForAnything(String expected, String actual, boolean matches) {
        assertThat(Expectations.match(List.of(expected.split(";")), List.of(actual.split(";"))))
                .isEqualTo(matches);
    }

    @Test
    void rewritingChangesOnlyWhatFails() {
        assertThat(Report.rewrite(parse("start\n| nothing ...\na> select 1 as n\n|\na> select 1/0\nstop"), Map.of()))
                .map(String::strip)
                .containsExactly(
                        ScenarioFile.HEADER,
                        "start",
                        "| nothing ...",
                        "a> select 1 as n",
                        "| n",
                        "| -",
                        "| 1",
                        "a> select 1/0",
                        "| ERROR: division by zero (22012)",
                        "stop");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            start ~ it expects nothing
            wait until held at trim-before-unlink ~ minutes for a thread to be held at trim-before-unlink
            hold at checkpoint-before-save;a> checkpoint ~ minutes for a; a thread is held at checkpoint-before-save
            wait until select false ~ minutes for this to be true: select false
            start;fail the next rename of nothing ~ ended while waiting to fail the next rename of nothing
            a> select 1/0 &;wait 1s ~ a had failed in the background
            start;kill;a> select 1 ~ the database is not running
            start;start ~ already running
            set no_such = 1;start ~ no_such
            a> select ${x} ~ nothing was remembered as x
            show record at 0/100030 ~ no flushed record starts at 0/100030
            show record at 0/900000 ~ no flushed record starts at 0/900000
            a> select 1 as x;remember x;show record at ${x} ~ is 1, which is not an LSN
            create a/;copy a to a/b ~ cannot copy a into itself
            delete nothing ~ /nothing
            """)
    void whatCannotWorkSaysWhy(String steps, String message) {
        assertThat(problems(steps.replace(';', '\n'))).contains(message);
    }

    @Test
    void aStepThatAStandbyCannotServeFailsLikeAnyOther() {
        assertThat(problems("""
                set archive_mode = on
                set archive_directory = /archive
                start
                stop
                create data/standby.signal
                start
                check archive
                """)).contains("t:8", "recovery is in progress");
    }

    @Test
    void onlyAFaultExcusesAnError() {
        assertThat(problems("""
                start
                | ...
                fail the next sync of pg_wal/*
                a> select pg_logical_emit_message(true, '', '')
                a> checkpoint
                recover
                a> select 1/0
                """)).startsWith("t:8: a> select 1/0");
    }

    @Test
    void realFilesAreOutOfReach(@TempDir Path directory) throws IOException {
        Path real = Files.writeString(directory.resolve("real.conf"), "fsync = off");
        assertThat(problems("""
                show file REAL
                | ERROR: ...
                delete ../../..REAL
                | ERROR: ...
                create data/
                write "include 'REAL'" to data/miniwal.conf
                start
                | ERROR: ...real.conf...
                """.replace("REAL", real.toString()))).isEmpty();
        assertThat(real).hasContent("fsync = off");
    }

    @Test
    void noFileCanNameACommand() {
        assertThat(problems("""
                a> alter system set archive_command = 'true'
                stop
                write "restore_command = 'true'" to data/miniwal.conf
                start
                a> select count(*) from pg_settings where name like '%command' and setting = ''
                | count
                | -----
                | 2
                """)).isEmpty();
    }

    @Test
    void anArchiveThatHasChangedOrLostAFileIsBroken() {
        assertThat(problems("""
                set archive_mode = on
                set archive_directory = /archive
                a> select pg_switch_wal()
                a> checkpoint
                check archive
                damage byte 9000 of archive/000000010000000000000001
                check archive
                | BROKEN: ...01 was archived, and has changed
                delete archive/000000010000000000000001
                check archive
                | BROKEN: ...01 was archived, and is not there
                """)).isEmpty();
    }

    @Test
    void onlyTheOpeningStepsChooseTheFirstDisk() {
        assertThat(SetupSteps.setupOf(parse("disk ext4\nstart\ndisk cow").steps())
                        .profile())
                .isEqualTo(Profile.EXT4);
    }

    @Test
    void anErrorDoesNotNameTheOperationThatAFaultStruck() {
        assertThat(problems("""
                start
                kill before the next sync of pg_wal/*
                a> checkpoint
                | ERROR: ...01": kill (57P02)
                """)).isEmpty();
    }

    @Test
    void aPlaybackStandsStillBetweenSteps() {
        try (Playback playback = new Playback(parse("start\na> checkpoint &\nwait for a"), Map.of())) {
            playback.next();
            long before = playback.stage().world().disk().operationCount();
            playback.next();
            assertThat(playback.stage().world().disk().operationCount()).isEqualTo(before);
            assertThat(playback.next().outcome().lines()).containsExactly("CHECKPOINT");
            assertThat(playback.stage().world().disk().operationCount()).isGreaterThan(before);
        }
    }
}
