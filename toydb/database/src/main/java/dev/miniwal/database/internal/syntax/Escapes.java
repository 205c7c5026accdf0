package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.database.internal.Unicode;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Backslash escapes, which {@code E'...'} strings and COPY's text format have nearly in common. */
public final class Escapes {
    private static final String LETTERS = "bfnrtv";
    private static final String CONTROLS = "\b\f\n\r\t\013";
    private static final String BYTE_OR_LETTER = "\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|(.))";
    private static final Pattern IN_COPY = Pattern.compile(BYTE_OR_LETTER, Pattern.DOTALL);
    private static final Pattern IN_STRING =
            Pattern.compile("(?:\\\\u\\p{XDigit}{4})++|\\\\U\\p{XDigit}{8}|" + BYTE_OR_LETTER, Pattern.DOTALL);

    private Escapes() {}

    static String ofString(String text) {
        return unescape(text, IN_STRING);
    }

    public static String ofCopyField(String text) {
        return text.indexOf('\\') < 0 ? text : unescape(text, IN_COPY);
    }

    public static void appendCopyField(StringBuilder line, String text, char delimiter) {
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            int control = CONTROLS.indexOf(next);
            if (control >= 0 || next == '\\' || next == delimiter) {
                line.append('\\');
            }
            line.append(control >= 0 ? LETTERS.charAt(control) : next);
        }
    }

    /** An escape may give one byte of a longer character, so the text is put together as bytes. */
    private static String unescape(String text, Pattern escapes) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Matcher escape = escapes.matcher(text);
        int done = 0;
        for (; escape.find(); done = escape.end()) {
            bytes.writeBytes(text.substring(done, escape.start()).getBytes(UTF_8));
            if (escape.group(1) != null) {
                bytes.write(Integer.parseInt(escape.group(1), 8));
            } else if (escape.group(2) != null) {
                bytes.write(Integer.parseInt(escape.group(2), 16));
            } else if (escape.group(3) != null) {
                int letter = LETTERS.indexOf(escape.group(3));
                bytes.writeBytes(
                        (letter < 0 ? escape.group(3) : CONTROLS.substring(letter, letter + 1)).getBytes(UTF_8));
            } else {
                bytes.writeBytes(unicode(escape.group()).getBytes(UTF_8));
            }
        }
        bytes.writeBytes(text.substring(done).getBytes(UTF_8));
        return Unicode.decode(ByteBuffer.wrap(bytes.toByteArray()), UTF_8);
    }

    private static String unicode(String escapes) {
        StringBuilder text = new StringBuilder();
        for (String digits : escapes.substring(2).split("\\\\u", -1)) {
            int codePoint = Integer.parseUnsignedInt(digits, 16);
            if (!Character.isValidCodePoint(codePoint)) {
                throw SYNTAX_ERROR.error("invalid Unicode escape value " + digits);
            }
            text.appendCodePoint(codePoint);
        }
        return Unicode.check(text.toString());
    }
}
