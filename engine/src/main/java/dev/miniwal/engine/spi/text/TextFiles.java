package dev.miniwal.engine.spi.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Decodes a file as editors save it: UTF-8, UTF-16 or UTF-32, with any system's line ends. A legacy code page is never
 * guessed, since a wrong guess would put wrong text in the log.
 */
public final class TextFiles {
    /** The little-endian mark of UTF-32 begins with that of UTF-16, so the order matters. */
    private static final List<Charset> MARKED =
            List.of(Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_16LE, UTF_16BE);

    /** Joining files leaves marks at the start of later lines, and DOS tools end a file with Ctrl-Z. */
    private static final Pattern MARKS = Pattern.compile("(?m)^\\uFEFF+|\\x1A\\z");

    private TextFiles() {}

    /**
     * Returns the text with no byte-order mark, and with {@code \n} for each line end.
     *
     * @throws IllegalArgumentException naming the line, if the bytes are not Unicode text
     */
    public static String decode(byte[] bytes) {
        Charset charset = charsetOf(bytes);
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        boolean stopped = charset.newDecoder()
                .decode(ByteBuffer.wrap(bytes), decoded, true)
                .isError();
        String text = tidy(decoded.flip().toString());
        if (stopped) {
            long line = 1 + text.chars().filter(c -> c == '\n').count();
            throw new IllegalArgumentException(
                    "line " + line + " is not valid " + charset + "; save the file as UTF-8");
        }
        return text;
    }

    /** Like {@link #decode}, but puts U+FFFD for bad bytes, so that a caller can overlook those in comments. */
    public static String decodeLeniently(byte[] bytes) {
        return tidy(new String(bytes, charsetOf(bytes)));
    }

    private static Charset charsetOf(byte[] bytes) {
        for (Charset charset : MARKED) {
            byte[] mark = "\uFEFF".getBytes(charset);
            if (bytes.length >= mark.length && Arrays.equals(bytes, 0, mark.length, mark, 0, mark.length)) {
                return charset;
            }
        }
        // Without a mark, UTF-16 shows itself by the zero half of its first character.
        if (bytes.length >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) {
            return bytes[0] == 0 ? UTF_16BE : UTF_16LE;
        }
        return UTF_8;
    }

    private static String tidy(String text) {
        if (Stream.of("\uFEFF", "\u001A", "\r").noneMatch(text::contains)) {
            return text;
        }
        return MARKS.matcher(text).replaceAll("").replaceAll("\r{1,2}\n|\r", "\n");
    }
}
