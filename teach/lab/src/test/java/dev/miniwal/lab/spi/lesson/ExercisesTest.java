package dev.miniwal.lab.spi.lesson;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ExercisesTest {
    private static final Pattern CHANGE = Pattern.compile("(?s)" + ProductCode.NAME + "[^`]*```diff\n(.*?)```");

    @Test
    void eachChangeStartsFromTheCodeAsItIs() throws IOException {
        ProductCode code = new ProductCode();
        String page = Files.readString(ProductCode.ROOT.resolve("docs/exercises.md"));

        assertThat(CHANGE.matcher(page).results())
                .hasSize(5)
                .allSatisfy(change ->
                        assertThat(code.declaring(change)).content().containsIgnoringWhitespaces(before(change)));
    }

    private static String before(MatchResult change) {
        return change.group(3)
                .lines()
                .filter(line -> !line.startsWith("+"))
                .map(line -> line.replaceFirst("^-", ""))
                .collect(joining("\n"));
    }
}
