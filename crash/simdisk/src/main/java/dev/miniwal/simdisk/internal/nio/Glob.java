package dev.miniwal.simdisk.internal.nio;

import java.nio.file.PathMatcher;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Path patterns by Unix's rules on any host. The host's own matcher may ignore case, or want backslashes. */
final class Glob {
    private final String glob;
    private int next;

    private Glob(String glob) {
        this.glob = glob;
    }

    static PathMatcher matcher(String syntaxAndPattern) {
        int colon = syntaxAndPattern.indexOf(':');
        if (colon <= 0) {
            throw new IllegalArgumentException("\"" + syntaxAndPattern + "\" must begin with glob: or regex:");
        }
        String syntax = syntaxAndPattern.substring(0, colon);
        String text = syntaxAndPattern.substring(colon + 1);
        Pattern pattern = Pattern.compile(
                switch (syntax.toLowerCase(Locale.ROOT)) {
                    case "glob" -> new Glob(text).toRegex();
                    case "regex" -> text;
                    default -> throw new UnsupportedOperationException("Syntax '" + syntax + "' not recognized");
                });
        return path -> pattern.matcher(path.toString()).matches();
    }

    private String toRegex() {
        StringBuilder regex = new StringBuilder();
        while (next < glob.length()) {
            regex.append(skip('{') ? alternatives() : element());
        }
        return regex.toString();
    }

    private String alternatives() {
        StringBuilder regex = new StringBuilder("(?:");
        while (!skip('}')) {
            if (skip('{')) {
                throw mistake("groups cannot be nested");
            }
            regex.append(skip(',') ? "|" : element());
        }
        return regex + ")";
    }

    private String element() {
        int symbol = take();
        return switch (symbol) {
            case '*' -> skip('*') ? ".*" : "[^/]*";
            case '?' -> "[^/]";
            case '[' -> characterClass();
            case '\\' -> literal(take());
            default -> literal(symbol);
        };
    }

    private String characterClass() {
        StringBuilder regex = new StringBuilder(skip('!') ? "(?!/)[^" : "(?!/)[");
        while (!skip(']')) {
            int symbol = take();
            if (symbol == '/') {
                throw mistake("a class cannot hold a slash");
            }
            regex.append(symbol == '-' ? "-" : literal(symbol));
        }
        return regex + "]";
    }

    private static String literal(int symbol) {
        return "\\x{" + Integer.toHexString(symbol) + "}";
    }

    private boolean skip(char wanted) {
        boolean found = next < glob.length() && glob.charAt(next) == wanted;
        next += found ? 1 : 0;
        return found;
    }

    private int take() {
        if (next == glob.length()) {
            throw mistake("the pattern ends too soon");
        }
        int symbol = glob.codePointAt(next);
        next += Character.charCount(symbol);
        return symbol;
    }

    private PatternSyntaxException mistake(String what) {
        return new PatternSyntaxException(what, glob, next - 1);
    }
}
