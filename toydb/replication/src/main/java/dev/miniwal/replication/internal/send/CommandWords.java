package dev.miniwal.replication.internal.send;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads a command of the replication protocol from left to right. Keywords may be in any case. */
final class CommandWords {
    private static final Pattern WORD = Pattern.compile("'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"|[\\w/.]++|[^\\s;]");

    private final Deque<String> words;

    CommandWords(String text) {
        words = WORD.matcher(text).results().map(MatchResult::group).collect(Collectors.toCollection(ArrayDeque::new));
    }

    boolean accept(String keyword) {
        boolean next = keyword.equalsIgnoreCase(words.peek());
        if (next) {
            words.remove();
        }
        return next;
    }

    /** A name or a value. Unless it is in quotes, it is brought to lower case. */
    String next() {
        String word = words.poll();
        if (word == null) {
            throw new Refusal(Refusal.SYNTAX, "the replication command ends too soon");
        }
        String quote = word.substring(0, 1);
        return word.length() > 1 && "'\"".contains(quote)
                ? word.substring(1, word.length() - 1).replace(quote + quote, quote)
                : word.toLowerCase(Locale.ROOT);
    }

    <T> T next(String what, Function<String, T> parse) {
        String word = next();
        try {
            return parse.apply(word);
        } catch (IllegalArgumentException wrong) {
            throw new Refusal(Refusal.SYNTAX, "expected " + what + ", found \"" + word + '"');
        }
    }

    /** A list in parentheses, if there is one. An option with no value is {@code true}. */
    Map<String, String> options(Set<String> known) {
        Map<String, String> options = new HashMap<>();
        boolean more = accept("(");
        while (more) {
            String name = next();
            if (!known.contains(name)) {
                throw new Refusal(Refusal.NOT_SUPPORTED, "miniwal does not have the option \"" + name + '"');
            }
            options.put(name, ",".equals(words.peek()) || ")".equals(words.peek()) ? "true" : next());
            more = !accept(")") && accept(",");
        }
        return options;
    }

    void end() {
        if (!words.isEmpty()) {
            throw new Refusal(Refusal.SYNTAX, "unexpected " + words.peek() + " in a replication command");
        }
    }
}
