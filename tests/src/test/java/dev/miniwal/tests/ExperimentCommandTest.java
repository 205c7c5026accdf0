package dev.miniwal.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Figures from a modelled disk follow from its prices, so they can be asserted. Those from a real one cannot. */
class ExperimentCommandTest {
    @TempDir
    Path scratch;

    private Path page() {
        return scratch.resolve("page.html");
    }

    private Program.Outcome tiny(String name, Object... options) {
        Stream<Object> common = Stream.of("experiment", name, "--wal-segsize", 1, "--out", page());
        return Miniwal.run(Stream.concat(common, Stream.of(options)).toArray());
    }

    /** The median of a metric in each variant, in the order of the report. */
    private static List<Double> medians(String json, String metric) {
        return Pattern.compile("\"" + metric + "\":\\{\"unit\":\"[^\"]*\",\"median\":([^,]+)")
                .matcher(json)
                .results()
                .map(found -> Double.valueOf(found.group(1)))
                .toList();
    }

    @Test
    void recyclingCostsWhatTheModelSays() throws IOException {
        Program.Outcome outcome = tiny("recycle-batch", "--disk", "network-ssd");

        // A rename costs 0.5 ms and a sync 1 ms: 44 renames, with 3 syncs each or 1 in all.
        assertThat(outcome.success())
                .containsPattern("one by one +154 ±0% .* 44 ±0%")
                .containsPattern("batched +23 ±0% .* 1 ±0%")
                .contains("network SSD (modelled)", "138.6", "Modelled    23 ms against 154", "Verdict     Agrees.")
                .doesNotContain("Measured");
        assertThat(outcome.err()).containsPattern("(?s)round 1 .*one by one.*round 2 [^\n]*batched.*round 3");
        assertThat(Files.readString(page())).contains("<svg", "(modelled)").doesNotContain("http", "src=", "NaN");
    }

    @Test
    void aFillStallsForItsSizeOverTheDisksSpeed() throws IOException {
        String json = tiny("init-zero", "--disk", "small-cloud-disk", "--rounds", 1, "--json")
                .success();

        // One client at 5 MiB/s: two fills of 1 MB inline, none, in the background, and then one of 4 MB inline.
        List<Double> stalls = medians(json, "stalled");
        assertThat(stalls).hasSize(12);
        assertThat(stalls.get(0)).isBetween(400.0, 430.0);
        assertThat(stalls.get(1)).isLessThan(30);
        assertThat(stalls.get(2)).isZero();
        assertThat(stalls.get(3)).isBetween(800.0, 815.0);
        assertThat(json).contains("\"modelled\":true", "\"latency_over_time\":[{", "\"too_few_rounds\"");
        assertThat(Files.readString(page())).contains("Latency over time").doesNotContain("NaN", "Infinity");
    }

    @Test
    void fallocateMovesWorkFromTheMakingIntoTheCommits() {
        String json = tiny("fallocate", "--disk", "network-ssd", "--rounds", 1, "--json")
                .success();

        // The first variant is zero-filled and the third reserved.
        assertThat(medians(json, "making").get(2))
                .isLessThan(medians(json, "making").get(0));
        assertThat(medians(json, "load").get(2))
                .isGreaterThan(medians(json, "load").get(0));
        assertThat(json).contains("\"notes\":[]");
    }

    @Test
    void aPreallocatedLoadNeverStalls() {
        String json = tiny("preallocate", "--disk", "local-nvme", "--rounds", 1, "--json")
                .success();

        assertThat(medians(json, "stalled")).extracting(millis -> millis > 0).containsExactly(true, false, true, false);
        assertThat(medians(json, "call")).extracting(millis -> millis > 0).containsExactly(false, true, false, true);
        assertThat(json).contains("The checkpoint's cost is left out");
    }

    @Test
    void onlyCopyOnWriteGetsAVerdictOnDoingWithoutRecycling() throws IOException {
        assertThat(tiny("recycle", "--disk", "network-ssd").success())
                .containsPattern("Without recycling the work is 0\\.[89]\\d* times as fast")
                .contains("No verdict");
        assertThat(tiny("recycle", "--disk", "copy-on-write").success())
                .contains("Without recycling the work is about as fast", "Verdict     Agrees.");
        assertThat(Files.readString(page())).containsPattern("</h1>\\s*<p class=\"answer\">Without recycling");
    }

    @Test
    void aRealDiskIsLeftAsItWas() throws IOException {
        Path disk = Files.createDirectory(scratch.resolve("disk"));
        Path own = Files.writeString(disk.resolve("data"), "the user's");

        String json = tiny("recycle", "-D", disk, "--rounds", 1, "--json").success();

        assertThat(medians(json, "stalled").subList(0, 3))
                .extracting(millis -> millis > 0)
                .containsExactly(false, true, true);
        assertThat(disk.toFile().list()).containsExactly("data");
        assertThat(own).hasContent("the user's");
        Assumptions.assumeTrue(Files.getFileStore(disk).type().equals("ext4"), "other file systems may not evict");
        List<Double> cachedPercent = medians(json, "cached");
        assertThat(cachedPercent.get(0)).isGreaterThan(90);
        assertThat(cachedPercent.get(3)).isLessThan(10);
    }

    /** SIGTERM stands in for Ctrl-C, which a build that runs in the background has set to be ignored. */
    @Test
    void anInterruptLeavesNothingBehind() throws IOException {
        Process experiment = Miniwal.jar("experiment", "recycle-batch", "--rounds", 1_000_000)
                .in(scratch)
                .start();
        try (BufferedReader progress = experiment.errorReader(UTF_8)) {
            assertThat(progress.lines().filter(line -> line.contains("round 1")).findFirst())
                    .isPresent();
            assertThat(scratch).isNotEmptyDirectory();

            experiment.toHandle().destroy();

            assertThat(progress.lines()).noneMatch(line -> line.contains("Exception"));
            assertThat(experiment.onExit().join().exitValue()).isNotZero();
            assertThat(scratch).isEmptyDirectory();
        } finally {
            experiment.destroyForcibly();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "zero                            | 2 | choose from fallocate, init-zero, preallocate",
                "recycle --disk floppy           | 2 | choose from copy-on-write, local-nvme, network-ssd",
                "recycle --disk local-nvme -D .  | 2 | give only one",
                "recycle --rounds 0              | 2 | at least 1",
                "recycle --wal-segsize 3         | 2 | a power of two from 1 to 256",
                "recycle -D missing              | 1 | it must be a directory that exists",
                "recycle --out missing/page.html | 1 | cannot write the charts"
            })
    void badInputIsRefusedBeforeAnyWork(String arguments, int status, String message) {
        Program.Outcome outcome = Miniwal.run((Object[]) ("experiment " + arguments).split(" "));

        assertThat(outcome.status()).isEqualTo(status);
        assertThat(outcome.err()).contains(message).doesNotContain("Exception", "warming up");
    }
}
