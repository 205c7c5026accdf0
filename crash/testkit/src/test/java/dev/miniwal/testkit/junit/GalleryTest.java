package dev.miniwal.testkit.junit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small programs, each with a bug and with that bug mended. With default settings, every seed must tell them apart. */
class GalleryTest {
    private static final int SEEDS = 10 * Integer.getInteger("miniwal.effort", 1);

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Refund           | Sent "insert into orders values (1)" in Refund.buggy (Refund.java:
            Outbox           | the power was cut after promise "1"
            EarlyMessage     | Effect "announce" happened in EarlyMessage.buggy (EarlyMessage.java:
            SplitTransfer    | balance - 10 where id = 1" in Sql.run (Sql.java:*), from SplitTransfer.transfer (SplitTransfer.java:
            LostUpdate       | Sent "update hits set n = $1" in LostUpdate.buggy (LostUpdate.java:
            RandomAppends    | It needed a sync of /log
            UnsyncedDraft    | Unsynced, it was renamed to /settings
            UnsyncedRename   | It needed a sync of /, and none came
            DeleteThenRename | delete /settings
            TornOverwrite    | The power cut tore #*, write /settings
            ReadOnlySync     | ignored, as its channel is read-only
            OneFileOfMany    | write /part0 4 bytes at 0.
            HttpCache        | .0.tmp 10 bytes at 0.*from HttpCache.fill (HttpCache.java:
            RealDisk         | No data reached the simulated disk*miniwal record
            """)
    void theBugIsCaughtAndItsTwinPasses(String name, String story) throws ClassNotFoundException {
        Class<?> program = Class.forName(getClass().getPackageName() + ".gallery." + name);
        for (int seed = 1; seed <= SEEDS; seed++) {
            assertThat(Launch.method(program, "buggy", "miniwal.seed=" + seed)
                            .failure()
                            .getMessage())
                    .containsSubsequence(story.split("\\*"));
            assertThat(Launch.method(program, "mended", "miniwal.seed=" + seed).passed())
                    .hasSizeGreaterThan(1);
        }
    }
}
