package dev.miniwal.engine.internal.settings;

import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.settings.SettingException.Kind;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a settings file, read and written.
 *
 * <pre>
 * line  = [ name [ "=" ] value ] [ "#" comment ]
 * value = 'quoted' | integer with unit | decimal | word
 * </pre>
 */
final class LineSyntax {
    private static final String LETTER = "\\p{L}\\p{M}_";
    private static final Pattern NOTHING = Pattern.compile("[\\s\\h]*+(?:#.*)?", Pattern.DOTALL);
    private static final Pattern NAME =
            Pattern.compile("[\\s\\h]*+([" + LETTER + "][" + LETTER + "\\d.-]*+)\\h*+=?\\h*+");
    private static final Pattern QUOTED = Pattern.compile("'((?:[^'\\\\]++|''|\\\\.)*+)'");
    private static final Pattern BARE = Pattern.compile("[+-]?\\d*\\.\\d*(?:[eE][+-]?\\d+)?"
            + "|[+-]?(?:0x\\p{XDigit}+|\\d+)\\p{L}*"
            + "|[" + LETTER + "][" + LETTER + "\\d.:/-]*");
    private static final Pattern ESCAPE = Pattern.compile("''|\\\\([0-7]{1,3}|.)");

    private LineSyntax() {}

    /** Empty for a blank line or a comment. */
    static Optional<Assignment> parse(String line, Provenance origin) {
        if (line.isEmpty() || line.startsWith("#") || NOTHING.matcher(line).matches()) {
            return Optional.empty();
        }
        Matcher name = NAME.matcher(line);
        if (!name.lookingAt()) {
            throw error("expected the name of a setting", "Write name = value, or start a comment with #.");
        }
        return Optional.of(new Assignment(name.group(1), value(name.group(1), line.substring(name.end())), origin));
    }

    /** The value as it must stand in a file, in quotes only if it needs them. */
    static String quoteIfNeeded(String text) {
        return BARE.matcher(text).matches() ? text : quote(text);
    }

    static String quote(String text) {
        return "'"
                + text.replace("\\", "\\\\")
                        .replace("'", "''")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + "'";
    }

    private static String value(String name, String rest) {
        if (NOTHING.matcher(rest).matches()) {
            throw error(name + " has no value", "Write name = value. An empty value is ''.");
        }
        Matcher quoted = QUOTED.matcher(rest);
        Matcher bare = BARE.matcher(rest);
        if (quoted.lookingAt() && endsLine(rest, quoted)) {

            return ESCAPE.matcher(quoted.group(1)).replaceAll(escape -> Matcher.quoteReplacement(unescape(escape)));
        }
        if (bare.lookingAt() && endsLine(rest, bare)) {
            return bare.group();
        }
        throw error("cannot read the value of " + name + ": " + rest.strip(), advice(rest));
    }

    private static boolean endsLine(String rest, Matcher value) {
        return NOTHING.matcher(rest.substring(value.end())).matches();
    }

    private static String advice(String rest) {
        if (rest.startsWith("'")) {
            return "A quote must close on its line, and only a # comment may follow it.";
        }
        String meant = rest.replaceFirst("#.*", "").replaceAll("^[:=\\h]+|[;\\h]+$|[\"\\p{Pi}\\p{Pf}]", "");
        return "Did you mean " + quote(meant) + "? A value that is not one word or number needs single quotes.";
    }

    private static String unescape(MatchResult escape) {
        String code = escape.group(1);
        if (code == null) {
            return "'";
        }
        return switch (code) {
            case "b" -> "\b";
            case "f" -> "\f";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            default -> code.matches("[0-7]+") ? Character.toString(Integer.parseInt(code, 8)) : code;
        };
    }

    private static SettingException error(String problem, String hint) {
        return new SettingException(Kind.SYNTAX, problem, hint);
    }
}
