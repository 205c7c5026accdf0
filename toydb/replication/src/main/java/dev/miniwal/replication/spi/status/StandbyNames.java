package dev.miniwal.replication.spi.status;

import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The standbys that a commit waits for: so many of these, either the {@code FIRST} in the list that are there, or {@code ANY}.
 *
 * @param names application names, where {@code *} stands for any
 */
public record StandbyNames(String text, boolean any, int count, List<String> names) {
    private static final Pattern COUNTED = Pattern.compile("(?is)(?:(first|any)\\s+)?(\\d+)\\s*\\((.*)\\)");
    private static final Pattern NAME =
            Pattern.compile("\\G\\s*(?:\"((?:[^\"]|\"\")++)\"|([\\p{L}\\w$]++|\\*))\\s*(?:,(?!$)|$)");

    /** Throws {@link IllegalArgumentException} at text that is wrong. */
    public static StandbyNames parse(String text) {
        Matcher counted = COUNTED.matcher(text);
        boolean hasCount = counted.matches();
        String list = hasCount ? counted.group(3) : text;
        List<MatchResult> names = NAME.matcher(list).results().toList();
        int count = hasCount ? Integer.parseInt(counted.group(2)) : 1;
        if (count == 0 || names.isEmpty() || names.get(names.size() - 1).end() < list.length()) {
            throw new IllegalArgumentException(text);
        }
        return new StandbyNames(
                text,
                hasCount && "any".equalsIgnoreCase(counted.group(1)),
                count,
                names.stream()
                        .map(name -> Objects.requireNonNullElse(name.group(1), name.group(2))
                                .replace("\"\"", "\""))
                        .toList());
    }

    /** From 1 for the first in the list, or 0 for a standby that is not in it. With {@code ANY} all are equal. */
    public int priorityOf(String applicationName) {
        for (int i = 0; i < names.size(); i++) {
            if (names.get(i).equals("*") || names.get(i).equalsIgnoreCase(applicationName)) {
                return any ? 1 : i + 1;
            }
        }
        return 0;
    }

    @Override
    public String toString() {
        return text;
    }
}
