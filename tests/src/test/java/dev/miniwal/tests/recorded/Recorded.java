package dev.miniwal.tests.recorded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.tests.Miniwal;
import dev.miniwal.tests.Program;
import dev.miniwal.tests.kernel.guest.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A recording that {@code miniwal record} made. */
record Recorded(Path file) {
    static Recorded of(Path data, Object... optionsAndCommand) {
        Tools.find("strace");
        Path file = Path.of(data + ".recording");
        run(Stream.of("record", "-D", data, "--out", file), optionsAndCommand).success();
        return new Recorded(file);
    }

    static Path example(String script) {
        return Miniwal.ROOT.resolve("examples/record-" + script);
    }

    Program.Outcome crashtest(String check, int states, Object... options) {
        return run(
                Stream.of(
                        "crashtest",
                        "--recording",
                        file,
                        "--check",
                        check,
                        "--seed",
                        1,
                        "--states",
                        states * Miniwal.EFFORT),
                options);
    }

    void holds(String check, int states) {
        Program.Outcome outcome = crashtest(check, states);
        assertThat(outcome.out()).as(outcome.err()).contains("The check held in ");
        assertThat(outcome.status()).isZero();
    }

    /** The finding, without process ids. */
    String breaks(String check, Object... options) {
        Program.Outcome outcome = crashtest(check, 200, options);
        assertThat(outcome.out()).as(outcome.err()).contains("breaks the check");
        assertThat(outcome.status()).isOne();
        return outcome.out().replaceAll("\\[\\d+]", "");
    }

    /** Without their numbers and processes. */
    List<String> operations() {
        return Miniwal.run("operations", file)
                .success()
                .lines()
                .map(line -> line.replaceAll("^#\\d+ |(, begun after #\\d+)?  \\(.*", ""))
                .toList();
    }

    private static Program.Outcome run(Stream<?> words, Object... more) {
        return Miniwal.run(Stream.concat(words, Stream.of(more)).toArray());
    }
}
