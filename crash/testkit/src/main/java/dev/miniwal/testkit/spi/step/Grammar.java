package dev.miniwal.testkit.spi.step;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads a step. Its first words say which one it is, and the step's own reader takes the rest. */
public final class Grammar {
    /** Where one opening is the start of another, the longer comes first. */
    private static final Map<String, Function<Words, Step>> OPENINGS = new LinkedHashMap<>();

    static {
        ServerSteps.define(OPENINGS);
        FaultSteps.define(OPENINGS);
        StandbySteps.define(OPENINGS);
        SetupSteps.define(OPENINGS);
        WaitSteps.define(OPENINGS);
        LedgerSteps.define(OPENINGS);
        FileSteps.define(OPENINGS);
        DamageSteps.define(OPENINGS);
        ViewSteps.define(OPENINGS);
        OPENINGS.put("show record at", ShowRecord::read);
        OPENINGS.put("time", Timed::read);
    }

    private Grammar() {}

    /**
     * Reads text that has no space around it.
     *
     * @throws SyntaxException if it is not a step
     */
    public static Step parse(String text) {
        Optional<Step> sql = OnConnection.readSql(text);
        if (sql.isPresent()) {
            return sql.get();
        }
        Words words = new Words(text);
        Step step = read(words, text);
        if (!words.atEnd()) {
            throw words.expected("the end of the line");
        }
        return step;
    }

    private static Step read(Words words, String text) {
        for (Map.Entry<String, Function<Words, Step>> opening : OPENINGS.entrySet()) {
            if (words.accept(opening.getKey())) {
                return opening.getValue().apply(words);
            }
        }
        String first = words.peek();
        List<String> sequels = OPENINGS.keySet().stream()
                .filter(opening -> opening.startsWith(first + " "))
                .map(opening -> opening.substring(first.length() + 1))
                .toList();
        if (!sequels.isEmpty()) {
            words.expect(first);
            throw words.expected(Words.listOf(sequels));
        }
        if (text.matches("(?s)\\w+\\s+(puts|deletes|fills|takes|audits)\\b.*")) {
            return OnConnection.read(words);
        }
        List<String> verbs = OPENINGS.keySet().stream()
                .map(opening -> opening.split(" ", -1)[0])
                .distinct()
                .sorted()
                .toList();
        throw words.expected("SQL after a name, as in \"alice> select 1\", or one of " + String.join(", ", verbs));
    }
}
