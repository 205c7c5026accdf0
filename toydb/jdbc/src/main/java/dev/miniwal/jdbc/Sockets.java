package dev.miniwal.jdbc;

import dev.miniwal.jdbc.spi.Location;
import dev.miniwal.jdbc.spi.NamedDatabase;
import dev.miniwal.server.spi.MemoryServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Objects;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Lets PostgreSQL's driver reach a database in this JVM, for tools that choose by the URL:
 *
 * <pre>{@code jdbc:postgresql://localhost/miniwal?socketFactory=dev.miniwal.jdbc.Sockets&socketFactoryArg=mem:NAME}</pre>
 *
 * <p>The host and the port are not used. Settings follow the name, each as {@code ;name=value}.
 */
public final class Sockets extends SocketFactory {
    private final String location;

    /** The driver calls this, with what follows {@code socketFactoryArg=}. */
    public Sockets(@Nullable String location) {
        this.location = Objects.toString(location, "");
    }

    @Override
    public Socket createSocket() throws IOException {
        try {
            return NamedDatabase.connect(Location.parse(location));
        } catch (IOException | RuntimeException e) {
            return MemoryServer.refusing("cannot open \"" + location + "\": " + e.getMessage());
        }
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return createSocket();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket();
    }
}
