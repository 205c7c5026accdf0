package dev.miniwal.replication.spi.link;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a primary is, in libpq's {@code keyword=value} form. Keywords that miniwal has no use for are passed over. */
public record ConnInfo(String text, String host, int port, String user, String password, String applicationName) {
    private static final Pattern PAIR =
            Pattern.compile("\\G(\\w+)\\s*=\\s*(?:'((?:[^'\\\\]|\\\\.)*+)'|((?:[^\\s'\\\\]|\\\\.)++))(?:\\s+|$)");

    /** libpq's keywords. {@code pg_basebackup -R} writes many of them. */
    private static final Pattern KEYWORD = Pattern.compile(
            "host|hostaddr|port|user|password|passfile|dbname|options|replication|service|client_encoding"
                    + "|(fallback_)?application_name|channel_binding|connect_timeout|tcp_user_timeout|target_session_attrs|load_balance_hosts|krbsrvname"
                    + "|m(in|ax)_protocol_version|(ssl|gss|keepalives|require|oauth|scram)\\w*");

    /** Throws {@link IllegalArgumentException} at text that is wrong. */
    public static ConnInfo parse(String text) {
        Map<String, String> values = new HashMap<>();
        Matcher pair = PAIR.matcher(text);
        int end = 0;
        while (pair.find() && KEYWORD.matcher(pair.group(1)).matches()) {
            values.put(
                    pair.group(1),
                    Objects.requireNonNullElse(pair.group(2), pair.group(3)).replaceAll("\\\\(.)", "$1"));
            end = pair.end();
        }
        int port = Integer.parseInt(values.getOrDefault("port", "5432"));
        if (end < text.length()
                || port < 1
                || port > 65_535
                || values.getOrDefault("sslmode", "").matches("require|verify.*")) {
            throw new IllegalArgumentException(text);
        }
        return new ConnInfo(
                text,
                values.getOrDefault("hostaddr", values.getOrDefault("host", "localhost")),
                port,
                values.getOrDefault("user", "miniwal"),
                values.getOrDefault("password", ""),
                values.getOrDefault("application_name", "walreceiver"));
    }

    @Override
    public String toString() {
        return text;
    }
}
