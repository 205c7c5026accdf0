package dev.miniwal.tests;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Draws text from rules. A rule is a name and its choices, with a semicolon and a space between them. Its first choice
 * leads to an end.
 */
final class SqlGrammar {
    private static final int MAX_DEPTH = 7;
    private static final Pattern SYMBOL = Pattern.compile("\\{(\\w+)}");

    private final Map<String, String[]> rules = new HashMap<>();
    private final Random random;

    SqlGrammar(String grammar, long seed) {
        random = new Random(seed);
        grammar.replace("\n  ", " ")
                .lines()
                .map(rule -> rule.split(": ", 2))
                .forEach(rule -> rules.put(rule[0], rule[1].split("; ")));
    }

    String draw(String rule) {
        return expand(rule, 0);
    }

    private String expand(String rule, int depth) {
        String[] choices = rules.get(rule);
        boolean recursive = Stream.of(choices).anyMatch(choice -> choice.contains("{" + rule + "}"));
        String choice = choices[recursive && random.nextInt(MAX_DEPTH) < depth ? 0 : random.nextInt(choices.length)];
        return SYMBOL.matcher(choice)
                .replaceAll(symbol -> Matcher.quoteReplacement(expand(symbol.group(1), depth + 1)));
    }
}
