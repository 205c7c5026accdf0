package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** Compares the output of {@code miniwal dump} with that of {@code pg_waldump}. */
public final class Dumps {
    private Dumps() {}

    /** Everything must be the same, block references too, but for the words that describe a record's content. */
    public static void assertAgree(String ours, String theirs) {
        List<String> ourLines = withoutDescriptions(ours);
        List<String> theirLines = withoutDescriptions(theirs);
        assertThat(theirLines).isNotEmpty();
        for (int i = 0; i < Math.min(ourLines.size(), theirLines.size()); i++) {
            assertThat(ourLines.get(i)).as("line %d", i + 1).isEqualTo(theirLines.get(i));
        }
        assertThat(ourLines.size()).as("number of lines").isEqualTo(theirLines.size());
    }

    private static List<String> withoutDescriptions(String dump) {
        return dump.lines()
                .map(line -> {
                    int description = line.indexOf(", desc: ");
                    int blocks = line.indexOf(", blkref #");
                    return description < 0
                            ? line
                            : line.substring(0, description) + (blocks < 0 ? "" : line.substring(blocks));
                })
                .toList();
    }
}
