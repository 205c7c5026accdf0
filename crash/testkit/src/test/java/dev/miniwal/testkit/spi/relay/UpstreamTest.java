package dev.miniwal.testkit.spi.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;

class UpstreamTest {
    @Test
    void nothingReachesTheClientOnceItsSessionIsDropped() throws IOException {
        try (ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Upstream session = new Upstream(port.getLocalPort());
            try (Socket server = port.accept()) {
                server.getOutputStream().write(new byte[] {'N', 0, 0, 0, 5, 0, 'E', 0, 0, 0, 5, 0});
                assertThat(session.receive().type).isEqualTo('N');

                session.drop();

                assertThatIOException().isThrownBy(session::receive).withMessageContaining("dropped");
            }
        }
    }
}
