package dev.miniwal.lab.spi.lesson;

import dev.miniwal.testkit.spi.scenario.ScenarioFile;

/**
 * A numbered scenario that ships in the jar.
 *
 * @param name what follows the number in its file's name, such as {@code the-rename-frontier}
 */
public record Lesson(int number, String name, ScenarioFile scenario) {
    /** The heading that opens its prose. */
    public String title() {
        String prose = scenario.entries().get(0).prose();
        return prose.lines().findFirst().orElse(name).replaceFirst("^#+ *", "");
    }

    /** Whether a word is its number, its name, or its file's name, with or without the suffix. */
    boolean answersTo(String word) {
        String file = scenario.name();
        return word.matches("0*" + number)
                || word.equals(name)
                || word.equals(file)
                || file.equals(word + Lessons.SUFFIX);
    }
}
