package dev.miniwal.cli.internal.sql;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.engine.spi.text.TextFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The lines of a stream, each as soon as it arrives, so that another program can converse with the command. */
final class PipedLines {
    private final InputStream in;
    private final Deque<String> decoded = new ArrayDeque<>();
    private int linesGiven;

    PipedLines(InputStream in) {
        this.in = in;
    }

    /** Null at the end of the stream. */
    @Nullable
    String next() throws IOException {
        if (decoded.isEmpty()) {
            try {
                TextFiles.decode(readLine()).lines().forEach(decoded::add);
            } catch (IllegalArgumentException e) {
                throw new Refusal("standard input: line " + (linesGiven + 1) + " is not valid UTF-8");
            }
        }
        linesGiven++;
        return decoded.poll();
    }

    /** In UTF-16 a newline byte need not end a line, so such a stream is read whole. */
    private byte[] readLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        int next;
        do {
            next = in.read();
            if (next >= 0) {
                line.write(next);
            }
            boolean neverInUtf8Text = next == 0 || next >= 0xFE;
            if (neverInUtf8Text && linesGiven == 0) {
                in.transferTo(line);
            }
        } while (next >= 0 && next != '\n');
        return line.toByteArray();
    }
}
