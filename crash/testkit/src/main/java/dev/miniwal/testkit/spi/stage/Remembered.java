package dev.miniwal.testkit.spi.stage;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values that a scenario has kept from its queries, such as an LSN or the text of a backup label. */
public final class Remembered {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w+)}");

    private final Map<String, String> values = new HashMap<>();
    private Map<String, String> lastRow = Map.of();

    /** Notes the first row of a result, by column. */
    public void saw(Map<String, String> row) {
        lastRow = row;
    }

    public void remember(String column) {
        String value = lastRow.get(column);
        if (value == null) {
            throw Failure.mistake("the last query gave no value named " + column + "; it gave " + lastRow.keySet());
        }
        values.put(column, value);
    }

    /** Replaces each <code>${name}</code> with its value. */
    public String fillIn(String text) {
        return REFERENCE.matcher(text).replaceAll(reference -> {
            String value = values.get(reference.group(1));
            if (value == null) {
                throw Failure.mistake("nothing was remembered as " + reference.group(1));
            }
            return Matcher.quoteReplacement(value);
        });
    }
}
