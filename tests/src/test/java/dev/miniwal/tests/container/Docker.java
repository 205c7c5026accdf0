package dev.miniwal.tests.container;

import com.github.dockerjava.api.DockerClient;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import org.junit.jupiter.api.Assumptions;
import org.testcontainers.DockerClientFactory;

/** The engine that {@code DOCKER_HOST} names. Testcontainers would search for others, so it is asked only after this. */
final class Docker {
    private static final String LOCAL = "unix://";

    private Docker() {}

    /** Skips the test if there is no engine, in CI too. */
    static DockerClient client() {
        String host = Objects.toString(System.getenv("DOCKER_HOST"), "");
        Assumptions.assumeTrue(
                host.startsWith(LOCAL), "DOCKER_HOST names no local Docker socket; see docs/real-crashes.md");
        try {
            SocketChannel.open(UnixDomainSocketAddress.of(host.substring(LOCAL.length())))
                    .close();
        } catch (IOException e) {
            Assumptions.abort("no Docker engine answers at " + host + ": " + e.getMessage());
        }
        return DockerClientFactory.instance().client();
    }
}
