package dev.miniwal.server.internal.memory;

import dev.miniwal.server.internal.wire.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketImpl;
import java.util.concurrent.atomic.AtomicBoolean;

/** One end of a connection that is born connected. It has what pgjdbc and the server ask of a socket. */
// Socket's own methods were synchronized until Java 19, and these need no lock.
@SuppressWarnings("UnsynchronizedOverridesSynchronized")
public final class MemorySocket extends Socket {
    private static final int BUFFER_BYTES = 64 << 10;

    private final Pipe in;
    private final Pipe out;
    private final Runnable afterClose;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile int timeoutMillis;

    private MemorySocket(Pipe in, Pipe out, Runnable afterClose) throws SocketException {
        super((SocketImpl) null);
        this.in = in;
        this.out = out;
        this.afterClose = afterClose;
    }

    /** The action runs once, on the thread that closes this end. */
    public static MemorySocket open(Runnable afterClose) throws SocketException {
        return new MemorySocket(new Pipe(), new Pipe(), afterClose);
    }

    public MemorySocket otherEnd() throws SocketException {
        return new MemorySocket(out, in, () -> {});
    }

    @Override
    public InputStream getInputStream() {
        return new BulkInputStream() {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int read = in.read(into, offset, length, timeoutMillis);
                if (closed.get()) {
                    throw new SocketException("Socket closed");
                }
                return read;
            }

            @Override
            public int available() {
                return in.available();
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] from, int offset, int length) throws IOException {
                out.write(from, offset, length);
            }
        };
    }

    @Override
    public void shutdownInput() {
        in.end();
    }

    @Override
    public void shutdownOutput() {
        out.end();
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            in.end();
            out.end();
            afterClose.run();
        }
    }

    @Override
    public boolean isClosed() {
        return closed.get();
    }

    @Override
    public boolean isConnected() {
        return true;
    }

    @Override
    public void setSoTimeout(int millis) {
        timeoutMillis = millis;
    }

    @Override
    public int getSoTimeout() {
        return timeoutMillis;
    }

    // TCP's options mean nothing here.

    @Override
    public void setTcpNoDelay(boolean on) {}

    @Override
    public boolean getTcpNoDelay() {
        return true;
    }

    @Override
    public void setKeepAlive(boolean on) {}

    @Override
    public boolean getKeepAlive() {
        return false;
    }

    @Override
    public void setSendBufferSize(int bytes) {}

    @Override
    public int getSendBufferSize() {
        return BUFFER_BYTES;
    }

    @Override
    public void setReceiveBufferSize(int bytes) {}

    @Override
    public int getReceiveBufferSize() {
        return BUFFER_BYTES;
    }

    @Override
    public InetAddress getInetAddress() {
        return InetAddress.getLoopbackAddress();
    }

    @Override
    public int getPort() {
        return 0;
    }

    @Override
    public String toString() {
        return "a socket in memory";
    }
}
