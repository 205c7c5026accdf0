package dev.miniwal.database.internal;

import static dev.miniwal.database.internal.SqlState.CHARACTER_NOT_IN_REPERTOIRE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Locale;

/** Text is UTF-8 without NUL, as in PostgreSQL. What could not be stored and read back the same is refused. */
public final class Unicode {
    private Unicode() {}

    public static String check(String text) {
        for (int i = 0; i < text.length(); ) {
            int codePoint = text.codePointAt(i);
            if (codePoint == 0 || (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE)) {
                throw CHARACTER_NOT_IN_REPERTOIRE.error(
                        String.format(Locale.ROOT, "invalid character for encoding \"UTF8\": U+%04X", codePoint));
            }
            i += Character.charCount(codePoint);
        }
        return text;
    }

    public static String decode(byte[] bytes, int length) {
        try {
            return check(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, 0, length)).toString());
        } catch (CharacterCodingException e) {
            throw CHARACTER_NOT_IN_REPERTOIRE.error("invalid byte sequence for encoding \"UTF8\"");
        }
    }

    public static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** The order of the UTF-8 bytes. {@link String#compareTo} differs, since it puts surrogates before U+E000. */
    public static int compare(String left, String right) {
        int common = Math.min(left.length(), right.length());
        for (int i = 0; i < common; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }

    /** The blanks that pad a {@code char(n)} mean nothing. */
    public static String unpad(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }
}
