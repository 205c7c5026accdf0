package dev.miniwal.server.internal.login;

import static dev.miniwal.server.internal.wire.Condition.FEATURE_NOT_SUPPORTED;
import static dev.miniwal.server.internal.wire.Condition.INVALID_AUTHORIZATION_SPECIFICATION;
import static dev.miniwal.server.internal.wire.Condition.SYNTAX_ERROR;

import dev.miniwal.server.internal.wire.Body;
import dev.miniwal.server.internal.wire.CancelKey;
import dev.miniwal.server.internal.wire.FatalException;
import dev.miniwal.server.internal.wire.Inbox;
import dev.miniwal.server.internal.wire.Replies;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a connection's first packets. It declines encryption, and brings a newer 3.x client down to 3.0. */
public final class Handshake {
    private static final int MINOR_BITS = 16;
    private static final int MAJOR = 3;
    private static final int VERSION = MAJOR << MINOR_BITS;

    // These stand where a version would.
    private static final int CANCEL = 80877102;
    private static final int SSL = 80877103;
    private static final int GSS = 80877104;

    private static final String EXTENSION_PREFIX = "_pq_.";
    private static final Pattern WORD = Pattern.compile("(?:\\\\.|[^\\s\\\\])++");
    private static final Pattern OPTION = Pattern.compile("(?:-c|--)([^=]+)=(.*)", Pattern.DOTALL);

    private Handshake() {}

    public static Opening read(Inbox inbox, Replies replies) throws IOException {
        Set<Integer> declined = new HashSet<>();
        while (true) {
            Body packet = inbox.startupPacket();
            int code = packet.int32();
            if (code == CANCEL) {
                return new Opening.Cancel(new CancelKey(packet.int32(), packet.int32()));
            } else if ((code == SSL || code == GSS) && declined.add(code)) {
                replies.noEncryption();
            } else {
                return login(code, packet, replies);
            }
        }
    }

    private static Opening login(int version, Body packet, Replies replies) throws FatalException {
        if (version >>> MINOR_BITS != MAJOR) {
            throw FEATURE_NOT_SUPPORTED.fatal("the client asks for protocol " + (version >>> MINOR_BITS) + "."
                    + Short.toUnsignedInt((short) version) + ", and miniwal speaks 3.0");
        }
        String user = "";
        boolean replication = false;
        String database = "";
        Map<String, String> settings = new LinkedHashMap<>();
        List<String> extensions = new ArrayList<>();
        for (String name = packet.string(); !name.isEmpty(); name = packet.string()) {
            String value = packet.string();
            if (name.equals("user")) {
                user = value;
            } else if (name.equals("options")) {
                options(value).forEach(settings::putIfAbsent);
            } else if (name.equals("replication")) {
                replication = isReplication(value);
            } else if (name.startsWith(EXTENSION_PREFIX)) {
                extensions.add(name);
            } else if (name.equals("database")) {
                database = value;
            } else {
                settings.put(name, value);
            }
        }
        packet.end();
        if (version != VERSION || !extensions.isEmpty()) {
            replies.negotiate(VERSION, extensions);
        }
        if (user.isEmpty()) {
            throw INVALID_AUTHORIZATION_SPECIFICATION.fatal("the start-up packet names no user");
        }
        return new Opening.Login(user, database.isEmpty() ? user : database, settings, replication);
    }

    private static boolean isReplication(String mode) throws FatalException {
        if (!mode.matches("(?i)true|on|yes|1|false|off|no|0")) {
            throw FEATURE_NOT_SUPPORTED.fatal("miniwal has only physical replication, which is replication=true");
        }
        return mode.matches("(?i)true|on|yes|1");
    }

    /** Reads what {@code PGOPTIONS} holds: {@code -c name=value} or {@code --name=value}, with backslash escapes. */
    private static Map<String, String> options(String text) throws FatalException {
        Map<String, String> settings = new LinkedHashMap<>();
        Iterator<String> words = WORD.matcher(text)
                .results()
                .map(word -> word.group().replaceAll("\\\\(.)", "$1"))
                .iterator();
        while (words.hasNext()) {
            String word = words.next();
            Matcher option = OPTION.matcher(word.equals("-c") && words.hasNext() ? word + words.next() : word);
            if (!option.matches()) {
                throw SYNTAX_ERROR.fatal("bad start-up option at \"" + word + "\": write -c NAME=VALUE");
            }
            settings.put(option.group(1).replace('-', '_'), option.group(2));
        }
        return settings;
    }
}
