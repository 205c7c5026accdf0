package dev.miniwal.recorder.internal.strace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Passes one of the command's streams on, from a thread of its own, and remembers its length and its end. */
final class Relay {
    private static final int KEPT = 2000;

    private final Thread thread;
    private long length;
    private String end = "";

    Relay(InputStream from, OutputStream to) {
        thread = new Thread(() -> pass(from, to), "miniwal relay");
        thread.setDaemon(true);
    }

    Relay start() {
        thread.start();
        return this;
    }

    private void pass(InputStream from, OutputStream to) {
        byte[] buffer = new byte[8192];
        try (from) {
            for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
                length += count;
                end += new String(buffer, 0, count, UTF_8);
                end = end.substring(Math.max(0, end.length() - KEPT));
                to.write(buffer, 0, count);
                to.flush();
            }
        } catch (IOException closed) {
            // The command was killed, or nobody listens. Its next write fails, as in any pipeline.
        }
    }

    long awaitLength() throws InterruptedException {
        thread.join();
        return length;
    }

    String awaitEnd() throws InterruptedException {
        thread.join();
        return end.strip();
    }
}
