package dev.miniwal.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A client that sends exactly the messages it is told to, and writes each reply as a line of a transcript. */
final class WireClient implements AutoCloseable {
    static final int VERSION_3_0 = 3 << 16;
    static final String CLOSED = "(closed)";

    private final Socket socket;
    private final DataInputStream in;
    int id;
    int secret;

    WireClient(int port) {
        socket = io(() -> new Socket(InetAddress.getLoopbackAddress(), port));
        in = io(() -> {
            socket.setSoTimeout(60_000);
            socket.setTcpNoDelay(true);
            return new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        });
    }

    /** Integers, shorts and characters take 4, 2 and 1 bytes. A string gets its zero, and bytes go as they are. */
    static byte[] fields(Object... values) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (Object value : values) {
            if (value instanceof Integer number) {
                bytes.writeBytes(ByteBuffer.allocate(4).putInt(number).array());
            } else if (value instanceof Short number) {
                bytes.writeBytes(ByteBuffer.allocate(2).putShort(number).array());
            } else if (value instanceof Character letter) {
                bytes.write(letter);
            } else {
                bytes.writeBytes(value instanceof byte[] raw ? raw : (value + "\0").getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    static byte[] packet(Object... values) {
        byte[] body = fields(values);
        return fields(body.length + 4, body);
    }

    static byte[] message(char type, Object... values) {
        return fields(type, packet(values));
    }

    static byte[] parse(String name, String sql, Object... oids) {
        return message('P', name, sql, (short) oids.length, fields(oids));
    }

    /** Parameters and results in text. */
    static byte[] bind(String portal, String statement, String... parameters) {
        Object[] values = Stream.of(parameters)
                .map(text -> text == null ? fields(-1) : fields(text.getBytes(UTF_8).length, text.getBytes(UTF_8)))
                .toArray();
        return message('B', portal, statement, (short) 0, (short) values.length, fields(values), (short) 0);
    }

    static byte[] execute(String portal, int rowLimit) {
        return message('E', portal, rowLimit);
    }

    static byte[] run(String sql) {
        return fields(parse("", sql), bind("", ""), execute("", 0));
    }

    static byte[] copyData(String text) {
        return message('d', text.getBytes(UTF_8));
    }

    WireClient send(Object... values) {
        return io(() -> {
            socket.getOutputStream().write(fields(values));
            return this;
        });
    }

    /** Sends no more, but still listens. */
    WireClient finish() {
        return io(() -> {
            socket.shutdownOutput();
            return this;
        });
    }

    String login(Object... namesAndValues) {
        return send(packet(VERSION_3_0, "user", "ada", fields(namesAndValues), ""))
                .replies();
    }

    String query(String sql) {
        return send(message('Q', sql)).replies();
    }

    String sync(Object... messages) {
        return send(fields(messages), message('S')).replies();
    }

    char bareByte() {
        return (char) (int) io(in::read);
    }

    /** The replies up to the first after which the server waits for the client, with bars between them. */
    String replies() {
        StringJoiner lines = new StringJoiner(" | ");
        String line;
        do {
            line = reply();
            lines.add(line);
        } while (!line.equals(CLOSED) && !line.startsWith("ready") && !line.startsWith("copy in"));
        return lines.toString();
    }

    String reply() {
        return io(() -> {
            int type = in.read();
            return type < 0 ? CLOSED : describe((char) type, ByteBuffer.wrap(in.readNBytes(in.readInt() - 4)));
        });
    }

    private String describe(char type, ByteBuffer body) {
        return switch (type) {
            case '1' -> "parsed";
            case '2' -> "bound";
            case '3' -> "dropped";
            case 'n' -> "no data";
            case 's' -> "suspended";
            case 'I' -> "empty";
            case 'c' -> "copy done";
            case 'C' -> string(body);
            case 'Z' -> "ready " + (char) body.get();
            case 'R' -> "authentication " + body.getInt();
            case 'S' -> string(body) + "=" + string(body);
            case 'G' -> "copy in " + body.getShort(1);
            case 'H' -> "copy out " + body.getShort(1);
            case 'd' -> "data " + UTF_8.decode(body).toString().strip();
            case 'v' -> "version " + Integer.toHexString(body.getInt()) + list(body.getInt(), () -> string(body));
            case 't' -> "parameters" + list(body.getShort(), () -> "" + body.getInt());
            case 'T' -> "columns" + list(body.getShort(), () -> column(body));
            case 'D' -> "row" + list(body.getShort(), () -> value(body));
            case 'E', 'N' -> report(body);
            case 'K' -> {
                id = body.getInt();
                secret = body.getInt();
                yield "key";
            }
            default -> throw new AssertionError("a reply of unknown type " + (int) type);
        };
    }

    private static String list(int count, Supplier<String> item) {
        return IntStream.range(0, count).mapToObj(i -> " " + item.get()).collect(Collectors.joining());
    }

    private static String column(ByteBuffer body) {
        String column = string(body) + ":" + body.getInt(body.position() + 6);
        body.position(body.position() + 16);
        return body.getShort() == 0 ? column : column + ":binary";
    }

    private static String value(ByteBuffer body) {
        int length = body.getInt();
        if (length < 0) {
            return "NULL";
        }
        byte[] bytes = new byte[length];
        body.get(bytes);
        String text = new String(bytes, UTF_8);
        return text.indexOf(0) < 0 ? text : "0x" + HexFormat.of().formatHex(bytes);
    }

    private static String report(ByteBuffer body) {
        Map<Character, String> fields = new HashMap<>();
        for (byte code = body.get(); code != 0; code = body.get()) {
            fields.put((char) code, string(body));
        }
        return fields.get('V') + " " + fields.get('C') + (fields.containsKey('P') ? " at " + fields.get('P') : "");
    }

    private static String string(ByteBuffer body) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (byte octet = body.get(); octet != 0; octet = body.get()) {
            text.write(octet);
        }
        return text.toString(UTF_8);
    }

    @Override
    public void close() {
        io(() -> {
            socket.close();
            return this;
        });
    }

    private interface Io<T> {
        T call() throws IOException;
    }

    private static <T> T io(Io<T> action) {
        try {
            return action.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
