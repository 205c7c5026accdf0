package dev.miniwal.testkit.spi.scenario;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.miniwal.host.spi.TextFiles;
import dev.miniwal.testkit.spi.step.Step;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A scenario as it was read.
 *
 * @param name what to call the file in messages
 * @param lines its text
 * @param closingProse the text after the last step
 */
public record ScenarioFile(String name, List<String> lines, List<Entry> entries, String closingProse) {
    /** The first line of every scenario, which gives the version of the format. */
    public static final String HEADER = "miniwal scenario 1";

    static final String INDENT = "    ";

    /** Reads a file, or throws {@link ScenarioException}. */
    public static ScenarioFile read(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        String text;
        try {
            text = TextFiles.decode(bytes, file);
        } catch (WalException notText) {
            throw new ScenarioException(requireNonNull(notText.getMessage()));
        }
        return parse(file.toString(), text);
    }

    /** Reads text, or throws {@link ScenarioException}. */
    public static ScenarioFile parse(String name, String text) {
        return new Parser(name, text.lines().toList()).parse();
    }

    /** Writes steps as a scenario, under some prose. */
    public static String format(String prose, List<Step> steps) {
        return HEADER + "\n\n" + prose.strip() + "\n\n"
                + steps.stream()
                        .map(step -> step.toString().indent(INDENT.length()))
                        .collect(joining());
    }

    public List<Step> steps() {
        return entries.stream().map(Entry::step).toList();
    }
}
