package dev.miniwal.recorder.internal.strace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.recorder.model.RecordingException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A piece of strace's output. With {@code -xx} every string and path comes as a run of hex escapes. Each run has been
 * decoded and taken out, and an {@code @} marks its place: {@code write(3<@>, "@", 5)}.
 */
public record Text(String outline, List<ByteBuffer> strings) {
    static final char MARK = '@';
    private static final Pattern NUMBER = Pattern.compile("0x\\p{XDigit}+|-?\\d+");

    /** The first number, whether it is decimal, octal or hex. */
    public long number() {
        Matcher number = NUMBER.matcher(outline);
        if (!number.find()) {
            throw new RecordingException("cannot read strace's output: expected a number in \"" + outline + "\"");
        }
        return number.group().startsWith("0x")
                ? Long.parseUnsignedLong(number.group().substring(2), 16)
                : Long.decode(number.group());
    }

    /** Whether a flag or a constant stands here as a whole word. */
    public boolean has(String flag) {
        for (int at = outline.indexOf(flag); at >= 0; at = outline.indexOf(flag, at + 1)) {
            if (!isInWord(at - 1) && !isInWord(at + flag.length())) {
                return true;
            }
        }
        return false;
    }

    private boolean isInWord(int at) {
        return at >= 0 && at < outline.length() && Character.isJavaIdentifierPart(outline.charAt(at));
    }

    /** The first string, which for a descriptor is its path. It is empty if there is none. */
    public String string() {
        return strings.isEmpty() ? "" : UTF_8.decode(strings.get(0).duplicate()).toString();
    }

    /** What follows the name of a structure's field. */
    public Text field(String name) {
        return part(outline.indexOf(name + "=") + name.length() + 1, outline.length());
    }

    Text part(int from, int to) {
        return new Text(outline.substring(from, to).strip(), strings.subList(marksBefore(from), marksBefore(to)));
    }

    Text plus(Text rest) {
        return new Text(
                outline + rest.outline,
                Stream.concat(strings.stream(), rest.strings.stream()).toList());
    }

    private int marksBefore(int end) {
        int marks = 0;
        for (int at = 0; at < end; at++) {
            marks += outline.charAt(at) == MARK ? 1 : 0;
        }
        return marks;
    }
}
