package dev.miniwal.replication.spi.link;

import dev.miniwal.engine.settings.SettingException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a primary is, in libpq's {@code keyword=value} form. Keywords that miniwal has no use for are passed over. */
public record ConnInfo(String text, String host, int port, String user, String password, String applicationName) {
    public static final String HINT = "Write it as in 'host=127.0.0.1 port=5432 application_name=east'.";

    private static final Pattern PAIR =
            Pattern.compile("\\G(\\w+)\\s*=\\s*(?:'((?:[^'\\\\]|\\\\.)*+)'|((?:[^\\s'\\\\]|\\\\.)++))(?:\\s+|$)");

    /** libpq's keywords. {@code pg_basebackup -R} writes many of them. */
    private static final Pattern KEYWORD = Pattern.compile(
            "host|hostaddr|port|user|password|passfile|dbname|options|replication|service|client_encoding"
                    + "|(fallback_)?application_name|channel_binding|connect_timeout|tcp_user_timeout|target_session_attrs|load_balance_hosts|krbsrvname"
                    + "|m(in|ax)_protocol_version|(ssl|gss|keepalives|require|oauth|scram)\\w*");

    /** Throws {@link SettingException} at text that is wrong. */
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
        String digits = values.getOrDefault("port", "5432");
        int port = digits.matches("\\d{1,5}") ? Integer.parseInt(digits) : 0;
        if (end < text.length()
                || port < 1
                || port > 65_535
                || values.getOrDefault("sslmode", "").matches("require|verify.*")) {
            // The text may hold a password, so it is not repeated.
            throw new SettingException(
                    SettingException.Kind.BAD_VALUE,
                    end < text.length()
                            ? "cannot read it from character " + (end + 1) + " on"
                            : "the port must be from 1 to 65535, and there is no TLS",
                    HINT);
        }
        return new ConnInfo(
                text,
                values.getOrDefault("hostaddr", values.getOrDefault("host", "localhost")),
                port,
                values.getOrDefault("user", "miniwal"),
                values.getOrDefault("password", ""),
                values.getOrDefault("application_name", "walreceiver"));
    }

    /** This is what clients and the log see. */
    @Override
    public String toString() {
        return PAIR.matcher(text)
                .replaceAll(pair ->
                        pair.group(1).equals("password") ? "password=*** " : Matcher.quoteReplacement(pair.group()))
                .strip();
    }
}
