package dev.miniwal.server.internal.memory;

import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Bytes on their way in one direction. As in TCP, a writer waits while too many are unread, and interrupts are ignored. */
final class Pipe {
    private static final int FIRST_CAPACITY = 8 << 10;

    /** pgjdbc sends a batch without reading its answers, and counts on room for at least 64 kB of them. */
    private static final int MAX_CAPACITY = 4 << 20;

    /** From its position to its limit are the unread bytes. */
    private ByteBuffer bytes = ByteBuffer.allocate(FIRST_CAPACITY).limit(0);

    private boolean ended;

    /** Returns -1 once all is read of a pipe that has ended. A timeout of 0 is none. */
    synchronized int read(byte[] into, int offset, int length, int timeoutMillis) throws SocketTimeoutException {
        if (length > 0 && !await(() -> ended || bytes.hasRemaining(), timeoutMillis)) {
            throw new SocketTimeoutException("Read timed out");
        }
        int taken = Math.min(length, bytes.remaining());
        bytes.get(into, offset, taken);
        notifyAll();
        return taken == 0 && length > 0 ? -1 : taken;
    }

    synchronized void write(byte[] from, int offset, int length) throws SocketException {
        for (int done = 0; done < length; ) {
            await(() -> ended || bytes.remaining() <= MAX_CAPACITY / 2, 0);
            if (ended) {
                throw new SocketException("Broken pipe");
            }
            int part = Math.min(length - done, MAX_CAPACITY / 4);
            makeRoom(part);
            int end = bytes.limit();
            bytes.limit(end + part).put(end, from, offset + done, part);
            done += part;
            notifyAll();
        }
    }

    synchronized int available() {
        return bytes.remaining();
    }

    /** No more can be written. What was can still be read. */
    synchronized void end() {
        ended = true;
        notifyAll();
    }

    private void makeRoom(int more) {
        if (bytes.capacity() - bytes.limit() < more) {
            int wanted = Math.min(MAX_CAPACITY, 2 * (bytes.remaining() + more));
            bytes = (wanted <= bytes.capacity()
                            ? bytes.compact()
                            : ByteBuffer.allocate(wanted).put(bytes))
                    .flip();
        }
    }

    private synchronized boolean await(BooleanSupplier condition, int timeoutMillis) {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
        boolean interrupted = false;
        while (!condition.getAsBoolean() && (timeoutMillis == 0 || deadline - System.nanoTime() > 0)) {
            try {
                TimeUnit.NANOSECONDS.timedWait(
                        this, timeoutMillis == 0 ? Long.MAX_VALUE / 2 : deadline - System.nanoTime());
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return condition.getAsBoolean();
    }
}
