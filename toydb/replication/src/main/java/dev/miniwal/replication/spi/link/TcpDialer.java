package dev.miniwal.replication.spi.link;

import static com.ongres.scram.common.ScramMechanism.SCRAM_SHA_256;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ServerFirstMessage;
import com.ongres.scram.common.StringPreparation;
import com.ongres.scram.common.exception.ScramParseException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.function.Consumer;

/** Logs in to a primary over TCP, with the client's half of SCRAM-SHA-256 if it asks for a password. */
public final class TcpDialer implements Dialer {
    private static final int PROTOCOL = 3 << 16;
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int LOGGED_IN = 0;
    private static final int SASL = 10;

    /** With no channel binding. */
    private static final String HEADER = "n,,";

    @Override
    public void dial(ConnInfo primary, Consumer<Link> opened) throws IOException {
        Socket socket = new Socket();
        try {
            socket.connect(new InetSocketAddress(primary.host(), primary.port()), (int) PATIENCE.toMillis());
        } catch (IOException e) {
            socket.close();
            throw e;
        }
        socket.setTcpNoDelay(true);
        Link link = new SocketLink(socket);
        opened.accept(link);
        link.send(WireMessage.of('\0')
                .int32(PROTOCOL)
                .string("user")
                .string(primary.user())
                .string("replication")
                .string("true")
                .string("application_name")
                .string(primary.applicationName())
                .int8(0)
                .build());
        int demand = nextStep(link).int32();
        if (demand == SASL) {
            prove(link, primary.password());
            demand = nextStep(link).int32();
        }
        if (demand != LOGGED_IN) {
            throw new ProtocolException("the primary asks for a login other than " + SCRAM_SHA_256.getName());
        }
    }

    private static void prove(Link link, String password) throws IOException {
        if (password.isEmpty()) {
            throw new IOException("the primary asks for a password, and primary_conninfo has none");
        }
        String nonce = ScramFunctions.nonce(24, new SecureRandom());
        String first = "n=,r=" + nonce;
        link.send(WireMessage.of('p')
                .string(SCRAM_SHA_256.getName())
                .value(HEADER + first)
                .build());
        String challenge = nextText(link);
        try {
            ServerFirstMessage asked = ServerFirstMessage.parseFrom(challenge, nonce);
            byte[] salted = ScramFunctions.saltedPassword(
                    SCRAM_SHA_256,
                    StringPreparation.POSTGRESQL_PREPARATION,
                    password.toCharArray(),
                    Base64.getDecoder().decode(asked.getSalt()),
                    asked.getIterationCount());
            String last = "c=" + base64(HEADER.getBytes(UTF_8)) + ",r=" + asked.getNonce();
            String signed = String.join(",", first, challenge, last);
            byte[] key = ScramFunctions.clientKey(SCRAM_SHA_256, salted);
            byte[] signature =
                    ScramFunctions.clientSignature(SCRAM_SHA_256, ScramFunctions.storedKey(SCRAM_SHA_256, key), signed);
            link.send(WireMessage.of('p')
                    .text(last + ",p=" + base64(ScramFunctions.clientProof(key, signature)))
                    .build());
            if (!nextText(link)
                    .equals("v="
                            + base64(ScramFunctions.serverSignature(
                                    SCRAM_SHA_256, ScramFunctions.serverKey(SCRAM_SHA_256, salted), signed)))) {
                throw new ProtocolException("the primary did not prove that it knows the password");
            }
        } catch (ScramParseException | IllegalArgumentException e) {
            throw new IOException("malformed SCRAM message", e);
        }
    }

    private static String nextText(Link link) throws IOException {
        WireMessage step = nextStep(link);
        step.int32();
        return step.rest();
    }

    private static WireMessage nextStep(Link link) throws IOException {
        WireMessage message = link.receive(PATIENCE.toNanos());
        if (message == null) {
            throw new IOException("the login was not answered");
        } else if (message.type() != 'R') {
            throw message.type() == WireMessage.ERROR ? new IOException(message.complaint()) : message.unexpected();
        }
        return message;
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
