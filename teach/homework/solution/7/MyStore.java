package kv;

import dev.miniwal.homework.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;

/** Pages that may lag behind, and a log that brings them up to date. */
public final class MyStore implements Store {
    private final FileChannel control; // The redo point: 8 bytes in one sector, so never torn.
    private final Pages pages;
    private final Log log;

    public MyStore(Path directory) throws IOException {
        control = Disk.open(directory.resolve("control"));
        long redoPoint = Disk.read(control, 0, Long.BYTES).getLong();
        pages = new Pages(directory);
        log = new Log(directory, redoPoint, (payload, lsn) -> pages.apply(Changes.decode(payload), lsn));
    }

    @Override
    public synchronized String get(int key) {
        return pages.get(key);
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
        pages.apply(changes, lsn);
        return lsn;
    }

    @Override
    public synchronized void writePages() throws IOException {
        pages.write(log);
    }

    @Override
    public void checkpoint() throws IOException {
        long redoPoint = log.end(); // Taken first: whatever comes before it is in the pages written next.
        writePages();
        pages.sync(); // Without it, recovery could start after changes that the pages have lost.
        Disk.write(control, 0, ByteBuffer.allocate(Long.BYTES).putLong(0, redoPoint));
        control.force(false); // Without it, recovery could start in a segment that is gone.
        log.recycleBefore(redoPoint);
    }

    @Override
    public void close() throws IOException {
        pages.close();
        control.close();
    }
}
