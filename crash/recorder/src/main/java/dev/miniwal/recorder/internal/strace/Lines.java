package dev.miniwal.recorder.internal.strace;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits strace's output into lines. It decodes the escapes as they arrive, so a line's text is never held. */
final class Lines {
    private final InputStream input;
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int limit;

    /** What one thread did. */
    record Line(int thread, Text text) {}

    Lines(InputStream input) {
        this.input = input;
    }

    /** Null at the end. */
    @Nullable
    Line next() throws IOException {
        int thread = 0;
        int next = read();
        for (; next >= '0' && next <= '9'; next = read()) {
            thread = 10 * thread + next - '0';
        }
        StringBuilder outline = new StringBuilder();
        List<ByteBuffer> strings = new ArrayList<>();
        while (next != '\n' && next >= 0) {
            if (next == '\\') {
                outline.append(Text.MARK);
                next = readEscapes(strings);
            } else {
                outline.append(next == Text.MARK ? '_' : (char) next);
                next = read();
            }
        }
        return next < 0 ? null : new Line(thread, new Text(outline.toString().strip(), strings));
    }

    /** Returns the character that follows them. */
    private int readEscapes(List<ByteBuffer> strings) throws IOException {
        byte[] bytes = new byte[128];
        int length = 0;
        int next;
        do {
            if (length == bytes.length) {
                bytes = Arrays.copyOf(bytes, 2 * length);
            }
            read(); // the x
            bytes[length++] = (byte) (digit(read()) << 4 | digit(read()));
            next = read();
        } while (next == '\\');
        strings.add(ByteBuffer.wrap(bytes, 0, length));
        return next;
    }

    private static int digit(int character) {
        return character <= '9' ? character - '0' : character - 'a' + 10;
    }

    private int read() throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(0, input.read(buffer));
        }
        return position < limit ? buffer[position++] & 0xFF : -1;
    }
}
