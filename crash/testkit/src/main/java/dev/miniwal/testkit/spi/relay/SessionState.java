package dev.miniwal.testkit.spi.relay;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a client has told its session and counts on it to remember: prepared statements, and settings. */
final class SessionState {
    private static final Pattern SETTING =
            Pattern.compile("(?is)\\s*(re)?set\\s+(?!local\\b|transaction\\b|constraints\\b)[^;]*;?\\s*");

    private static final Pattern SHOW = Pattern.compile("(?i)show [^;]*;?\\s*");

    /** The messages that would tell another session the same, by statement name or by text, oldest first. */
    private final Map<String, Message> told = new LinkedHashMap<>();

    private String unnamed = "";

    /** Takes note of a client's message, and gives the SQL that it is about to run, if any. */
    Optional<String> note(Message message) {
        switch (message.type) {
            case 'P' -> {
                if (message.text(0).isEmpty()) {
                    unnamed = message.text(1);
                } else {
                    told.put("S" + message.text(0), message);
                }
            }
            case 'C' -> told.remove(message.text(0)); // whose body is an S and the name
            case 'B' -> {
                Message parse = told.get("S" + message.text(1));
                return running(parse == null ? unnamed : parse.text(1));
            }
            case 'Q' -> {
                return running(message.text(0));
            }
            default -> {}
        }
        return Optional.empty();
    }

    Collection<Message> messages() {
        return told.values();
    }

    /** A pool's own traffic, which is empty queries and settings, is not the program's work. */
    private Optional<String> running(String sql) {
        if (SETTING.matcher(sql).matches()) {
            told.remove("Q" + sql);
            told.put("Q" + sql, Message.query(sql));
            return Optional.empty();
        }
        return Optional.of(sql)
                .filter(text -> !text.isBlank() && !SHOW.matcher(text).matches());
    }
}
