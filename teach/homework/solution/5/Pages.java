package kv;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.miniwal.homework.Store;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * The values, in pages of one sector each, which a power cut cannot tear. A page is the LSN of its last change, then
 * four slots. A slot is a value's length, then room for the value. One thread at a time may read or change them.
 */
final class Pages implements Closeable {
    private static final int SIZE = 512;
    private static final int SLOTS = 4;

    private final FileChannel file;
    private final ByteBuffer cache;
    private final BitSet dirty = new BitSet();

    Pages(Path directory) throws IOException {
        file = Disk.open(directory.resolve("pages"));
        cache = Disk.read(file, 0, Store.KEYS / SLOTS * SIZE);
    }

    String get(int key) {
        int length = cache.get(slotOf(key));
        return length == 0 ? null : new String(cache.array(), slotOf(key) + 1, length, US_ASCII);
    }

    /** Makes a record's changes, except on pages that have them already. So redo can be repeated. */
    void apply(Map<Integer, String> changes, long lsn) {
        List<Integer> missing =
                changes.keySet().stream().filter(key -> lsnOf(key / SLOTS) < lsn).toList();
        for (int key : missing) {
            byte[] value = changes.get(key).getBytes(US_ASCII);
            cache.put(slotOf(key), (byte) value.length).put(slotOf(key) + 1, value);
            cache.putLong(key / SLOTS * SIZE, lsn);
            dirty.set(key / SLOTS);
        }
    }

    void write(Log log) throws IOException {
        for (int page : dirty.stream().toArray()) {
            log.flush(lsnOf(page)); // Log before data, or a power cut could leave half a transaction.
            Disk.write(file, (long) page * SIZE, cache.slice(page * SIZE, SIZE));
            dirty.clear(page);
        }
    }

    private long lsnOf(int page) {
        return cache.getLong(page * SIZE);
    }

    private static int slotOf(int key) {
        return key / SLOTS * SIZE + Long.BYTES + key % SLOTS * (1 + Store.LONGEST_VALUE);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
