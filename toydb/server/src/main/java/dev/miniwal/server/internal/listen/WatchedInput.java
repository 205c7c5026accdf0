package dev.miniwal.server.internal.listen;

import dev.miniwal.server.internal.wire.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A socket's input, at which a second thread can look. A backend that sleeps or waits for a lock does not read, and so
 * would keep its locks long after its client had gone. A socket shows its end only to a read, so the watcher reads, and
 * keeps what it finds for the backend.
 */
final class WatchedInput extends BulkInputStream {
    private static final int READ_AHEAD_BYTES = 1024;

    /** A client that has queued more than this is found gone only when its statement ends. */
    private static final int MAX_READ_AHEAD_BYTES = 8 << 20;

    private final Socket socket;
    private final InputStream input;

    // Guarded by the lock, which a backend holds for as long as it waits for its client.
    private final Lock lock = new ReentrantLock();
    private ByteBuffer readAhead = ByteBuffer.allocate(READ_AHEAD_BYTES);
    private boolean readSinceLastLook;

    WatchedInput(Socket socket) throws IOException {
        this.socket = socket;
        this.input = socket.getInputStream();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        lock.lock();
        try {
            readSinceLastLook = true;
            if (readAhead.position() == 0) {
                return input.read(into, offset, length);
            }
            int taken = Math.min(length, readAhead.position());
            readAhead.flip().get(into, offset, taken).compact();
            if (readAhead.position() == 0 && readAhead.capacity() > READ_AHEAD_BYTES) {
                readAhead = ByteBuffer.allocate(READ_AHEAD_BYTES);
            }
            return taken;
        } finally {
            lock.unlock();
        }
    }

    /** For the watcher. It leaves alone a backend that is reading or lately was, which will find out by itself. */
    boolean hasEnded() {
        if (!lock.tryLock()) {
            return false;
        }
        try {
            boolean stalled = !readSinceLastLook;
            readSinceLastLook = false;
            return stalled && readsToTheEnd();
        } catch (IOException reset) {
            return true;
        } finally {
            lock.unlock();
        }
    }

    private boolean readsToTheEnd() throws IOException {
        socket.setSoTimeout(1);
        try {
            while (readAhead.position() < MAX_READ_AHEAD_BYTES) {
                if (!readAhead.hasRemaining()) {
                    readAhead = ByteBuffer.allocate(2 * readAhead.capacity()).put(readAhead.flip());
                }
                int read = input.read(readAhead.array(), readAhead.position(), readAhead.remaining());
                if (read < 0) {
                    return true;
                }
                readAhead.position(readAhead.position() + read);
            }
            return false;
        } catch (SocketTimeoutException stillThere) {
            return false;
        } finally {
            socket.setSoTimeout(0);
        }
    }
}
