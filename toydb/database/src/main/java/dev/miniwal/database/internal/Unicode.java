package dev.miniwal.database.internal;

import static dev.miniwal.database.internal.SqlState.CHARACTER_NOT_IN_REPERTOIRE;
import static dev.miniwal.database.internal.SqlState.UNTRANSLATABLE_CHARACTER;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Locale;

/** Text is UTF-8 without NUL, as in PostgreSQL. What could not be stored and read back the same is refused. */
public final class Unicode {
    private static final int MAX_NAME_BYTES = 63;

    private Unicode() {}

    /** Cuts a name to the 63 bytes that PostgreSQL keeps. */
    public static String toName(String text) {
        return cut(text, MAX_NAME_BYTES);
    }

    /** The longest start of the text that has at most so many bytes. */
    public static String cut(String text, int bytes) {
        if (text.length() * 3L <= bytes) {
            return text;
        }
        CharBuffer characters = CharBuffer.wrap(text);
        UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(bytes), true);
        return text.substring(0, characters.position());
    }

    /** Refuses a character that the client's encoding lacks. */
    public static byte[] encode(String text, Charset encoding) {
        if (!encoding.equals(UTF_8) && !encoding.newEncoder().canEncode(text)) {
            int lacking = text.codePoints()
                    .filter(c -> !encoding.newEncoder().canEncode(Character.toString(c)))
                    .findFirst()
                    .orElseThrow();
            throw UNTRANSLATABLE_CHARACTER.error(String.format(
                    Locale.ROOT, "character U+%04X has no equivalent in encoding \"%s\"", lacking, encoding));
        }
        return text.getBytes(encoding);
    }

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

    /** Reads all that remains. */
    public static String decode(ByteBuffer bytes, Charset encoding) {
        try {
            return check(encoding.newDecoder().decode(bytes).toString());
        } catch (CharacterCodingException e) {
            throw CHARACTER_NOT_IN_REPERTOIRE.error(
                    "invalid byte sequence for encoding \"" + (encoding.equals(UTF_8) ? "UTF8" : encoding) + '"');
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
