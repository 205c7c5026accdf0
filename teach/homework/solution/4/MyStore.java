package kv;

import dev.miniwal.homework.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A map in memory, and a log from which to make it again. */
public final class MyStore implements Store {
    private final Map<Integer, String> values = new HashMap<>();
    private final Log log;

    public MyStore(Path directory) throws IOException {
        log = new Log(directory, payload -> values.putAll(Changes.decode(payload)));
    }

    @Override
    public synchronized String get(int key) {
        return values.get(key);
    }

    @Override
    public void commit(Map<Integer, String> changes) throws IOException {
        log.flush(append(changes)); // Outside the lock, so that others can append meanwhile.
    }

    @Override
    public void commitAsync(Map<Integer, String> changes) throws IOException {
        append(changes);
    }

    private synchronized long append(Map<Integer, String> changes) throws IOException {
        Store.check(changes);
        long lsn = log.append(Changes.encode(changes)); // One record, so it is all there or not at all.
        values.putAll(changes);
        return lsn;
    }

    @Override
    public void close() throws IOException {
        log.close();
    }
}
