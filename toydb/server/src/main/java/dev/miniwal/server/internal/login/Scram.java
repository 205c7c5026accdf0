package dev.miniwal.server.internal.login;

import static com.ongres.scram.common.ScramMechanism.SCRAM_SHA_256;
import static dev.miniwal.server.internal.wire.Condition.INVALID_PASSWORD;
import static dev.miniwal.server.internal.wire.Condition.PROTOCOL_VIOLATION;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ServerFinalMessage;
import com.ongres.scram.common.ServerFirstMessage;
import com.ongres.scram.common.StringPreparation;
import dev.miniwal.server.internal.wire.Body;
import dev.miniwal.server.internal.wire.FatalException;
import dev.miniwal.server.internal.wire.Inbox;
import dev.miniwal.server.internal.wire.Inbox.Message;
import dev.miniwal.server.internal.wire.Replies;
import dev.miniwal.server.internal.wire.Replies.Authentication;
import dev.miniwal.server.internal.wire.Request;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The server's half of SCRAM-SHA-256 (RFC 5802), in which each side proves that it knows the password without sending
 * it. There is no channel binding, since there is no TLS. The library does the cryptography; the client's two messages
 * are read here, because libpq leaves the user name empty and the proof covers the text exactly as it was sent.
 */
public final class Scram {
    private static final int ITERATIONS = 4096;
    private static final int SALT_BYTES = 16;
    private static final int NONCE_CHARACTERS = 24;
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final Pattern CLIENT_FIRST =
            Pattern.compile("(?<header>[ny],,)(?<bare>n=[^,]*,r=(?<nonce>[!-+\\--~]+)(?:,.*)?)");
    private static final Pattern CLIENT_FINAL =
            Pattern.compile("(?<signed>c=(?<header>[^,]*),r=(?<nonce>[^,]*)(?:,.*)?),p=(?<proof>[A-Za-z0-9+/]{43}=)");

    private final String salt;
    private final byte[] storedKey;
    private final byte[] serverKey;

    public Scram(String password) {
        byte[] saltBytes = ScramFunctions.salt(SALT_BYTES, RANDOM);
        byte[] salted = ScramFunctions.saltedPassword(
                SCRAM_SHA_256, StringPreparation.POSTGRESQL_PREPARATION, password.toCharArray(), saltBytes, ITERATIONS);
        salt = base64(saltBytes);
        storedKey = ScramFunctions.storedKey(SCRAM_SHA_256, ScramFunctions.clientKey(SCRAM_SHA_256, salted));
        serverKey = ScramFunctions.serverKey(SCRAM_SHA_256, salted);
    }

    /** Returns only if the client knows the password. */
    public void authenticate(String user, Inbox inbox, Replies replies) throws IOException {
        Body opening = ask(Authentication.SASL, SCRAM_SHA_256.getName() + "\0\0", inbox, replies);
        if (!opening.string().equals(SCRAM_SHA_256.getName())) {
            throw PROTOCOL_VIOLATION.fatal("the only way to log in is " + SCRAM_SHA_256.getName());
        }
        ByteBuffer initial = opening.value();
        if (initial == null) {
            // A client may hold its first message back until it is given an empty challenge.
            initial = ask(Authentication.SASL_CONTINUE, "", inbox, replies).rest();
        }
        Matcher first = parse(CLIENT_FIRST, initial);
        ServerFirstMessage challenge = new ServerFirstMessage(
                first.group("nonce"), ScramFunctions.nonce(NONCE_CHARACTERS, RANDOM), salt, ITERATIONS);

        Matcher last = parse(
                CLIENT_FINAL,
                ask(Authentication.SASL_CONTINUE, challenge.toString(), inbox, replies)
                        .rest());
        if (!last.group("nonce").equals(challenge.getNonce())
                || !last.group("header").equals(base64(first.group("header").getBytes(UTF_8)))) {
            throw PROTOCOL_VIOLATION.fatal("the SCRAM response does not belong to this exchange");
        }
        String signed = String.join(",", first.group("bare"), challenge.toString(), last.group("signed"));
        byte[] proof = Base64.getDecoder().decode(last.group("proof"));
        if (!ScramFunctions.verifyClientProof(SCRAM_SHA_256, proof, storedKey, signed)) {
            throw INVALID_PASSWORD.fatal("password authentication failed for user \"" + user + '"');
        }
        byte[] signature = ScramFunctions.serverSignature(SCRAM_SHA_256, serverKey, signed);
        replies.authentication(Authentication.SASL_FINAL, new ServerFinalMessage(signature).toString());
    }

    private static Body ask(Authentication step, String data, Inbox inbox, Replies replies) throws IOException {
        replies.authentication(step, data);
        replies.flush();
        Message answer = inbox.nextOfLogin();
        if (answer.type() != Request.PASSWORD) {
            throw PROTOCOL_VIOLATION.fatal("expected a SCRAM message, but got " + answer.type());
        }
        return answer.body();
    }

    private static Matcher parse(Pattern form, ByteBuffer message) throws FatalException {
        Matcher parts = form.matcher(Body.text(message));
        if (!parts.matches()) {
            throw PROTOCOL_VIOLATION.fatal("malformed SCRAM message");
        }
        return parts;
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
