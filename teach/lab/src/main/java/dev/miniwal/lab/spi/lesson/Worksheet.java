package dev.miniwal.lab.spi.lesson;

import dev.miniwal.testkit.spi.scenario.Entry;
import dev.miniwal.testkit.spi.scenario.ScenarioFile;

/** A lesson as Markdown to print: its questions, and the steps that they ask about, with no answers. */
public final class Worksheet {
    private static final String QUESTION = "**Predict.**";
    private static final String ROOM = "Your prediction:\n\n&nbsp;\n\n&nbsp;";

    private Worksheet() {}

    /** Past the first question, prose and output explain answers, so only headings, questions and steps are kept. */
    public static String of(ScenarioFile scenario) {
        StringBuilder sheet = new StringBuilder();
        int questions = 0;
        for (Entry entry : scenario.entries()) {
            boolean asking = false;
            for (String paragraph : Cue.strip(entry.prose()).split("\n{2,}", -1)) {
                int start = paragraph.indexOf(QUESTION);
                if (start >= 0) {
                    sheet.append("\n**")
                            .append(++questions)
                            .append(".**")
                            .append(paragraph.substring(start + QUESTION.length()))
                            .append("\n\n");
                    asking = true;
                } else if (!paragraph.isEmpty() && (questions == 0 || asking || paragraph.startsWith("#"))) {
                    sheet.append("\n").append(paragraph).append("\n\n");
                }
            }
            sheet.append(asking ? ROOM + "\n\n" : "")
                    .append(entry.step().toString().indent(4));
        }
        return sheet.toString().replaceAll("\n{3,}", "\n\n").strip() + "\n";
    }
}
