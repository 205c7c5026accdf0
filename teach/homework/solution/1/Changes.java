package kv;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.miniwal.homework.Store;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The payload of a record. For each change: the key in 2 bytes, the value's length in 1, and the value. */
final class Changes {
    static final int MOST_BYTES = Store.MOST_CHANGES * (3 + Store.LONGEST_VALUE);

    private Changes() {}

    static byte[] encode(Map<Integer, String> changes) {
        ByteBuffer bytes = ByteBuffer.allocate(MOST_BYTES);
        changes.forEach((key, value) ->
                bytes.putShort(key.shortValue()).put((byte) value.length()).put(value.getBytes(US_ASCII)));
        return Arrays.copyOf(bytes.array(), bytes.position());
    }

    static Map<Integer, String> decode(byte[] payload) {
        Map<Integer, String> changes = new HashMap<>();
        for (ByteBuffer bytes = ByteBuffer.wrap(payload); bytes.hasRemaining(); ) {
            int key = bytes.getShort();
            byte[] value = new byte[bytes.get()];
            bytes.get(value);
            changes.put(key, new String(value, US_ASCII));
        }
        return changes;
    }
}
