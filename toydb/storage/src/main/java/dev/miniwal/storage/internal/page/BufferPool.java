package dev.miniwal.storage.internal.page;

import static java.util.Objects.requireNonNull;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.wal.host.Scheduler;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The cached pages, evicted by a clock. For any thread, but the caller holds the latch of the page's tree.
 *
 * <p>PostgreSQL reuses a buffer, so its readers must pin it. Here an evicted page is left to the garbage collector, and
 * whoever is reading it reads on. A page is pinned only from its change until its record is in the log, and what goes
 * to disk is a copy, so no write holds up a change. If every page is pinned or being written, the pool outgrows its
 * bound for that moment rather than wait.
 */
public final class BufferPool {
    /** The pool's monitor guards the flags. */
    private static final class Frame {
        final PageFile file;
        final int block;
        final Page page;
        boolean dirty;
        boolean pinned;

        /** The copy that is on its way to disk. Until it is there the frame stays, or a read could overtake it. */
        @Nullable
        Page writing;

        /** A hint for the clock, which readers set without the monitor. */
        boolean used;

        Frame(PageFile file, int block, Page page) {
            this.file = file;
            this.block = block;
            this.page = page;
        }

        long address() {
            return addressOf(file, block);
        }

        boolean isBusy() {
            return pinned || writing != null;
        }

        void beginWrite(Page spare) {
            writing = page.copyInto(spare);
            dirty = false;
        }
    }

    private final Scheduler scheduler;
    private final Fuse fuse;
    private final int capacity;
    private final LongConsumer flushLog;
    private final Map<Long, Frame> frames = new ConcurrentHashMap<>();

    /** Every frame, with the clock's hand at the head. */
    private final ArrayDeque<Frame> clock = new ArrayDeque<>();

    BufferPool(Scheduler scheduler, Fuse fuse, int capacity, LongConsumer flushLog) {
        this.scheduler = scheduler;
        this.fuse = fuse;
        this.capacity = capacity;
        this.flushLog = flushLog;
    }

    private static long addressOf(PageFile file, int block) {
        return ((long) file.relation() << Integer.SIZE) | block;
    }

    Page read(PageFile file, int block) {
        return fetch(file, block, false).page;
    }

    /**
     * Returns a page to be changed. It is dirty before its record is logged, so a checkpoint whose redo point comes
     * after that record cannot miss it.
     *
     * @param overwrites whether the old content does not matter, so that it is not read: it may be torn, or not exist
     */
    Page pin(PageFile file, int block, boolean overwrites) {
        while (true) {
            Frame frame = fetch(file, block, overwrites);
            synchronized (this) {
                if (frame.equals(frames.get(frame.address()))) {
                    frame.pinned = true;
                    frame.dirty = true;
                    return frame.page;
                }
            }
        }
    }

    synchronized void unpin(PageFile file, int block) {
        requireNonNull(frames.get(addressOf(file, block))).pinned = false;
    }

    private Frame fetch(PageFile file, int block, boolean blank) {
        Frame frame = frames.get(addressOf(file, block));
        if (frame == null) {
            for (Frame victim = evictOrBeginWrite(); victim != null; victim = evictOrBeginWrite()) {
                finishWrite(victim);
            }
            frame = admit(new Frame(file, block, blank ? new Page() : file.read(block)));
        }
        frame.used = true;
        return frame;
    }

    private synchronized Frame admit(Frame loaded) {
        Frame earlier = frames.putIfAbsent(loaded.address(), loaded);
        if (earlier != null) {
            return earlier;
        }
        clock.addLast(loaded);
        return loaded;
    }

    /** Turns the clock until there is room for one more page, or returns a victim that must be written first. */
    private synchronized @Nullable Frame evictOrBeginWrite() {
        for (int steps = 2 * clock.size(); steps > 0 && clock.size() >= capacity; steps--) {
            Frame frame = clock.getFirst();
            if (frame.used || frame.isBusy()) {
                frame.used = false;
                clock.addLast(clock.removeFirst());
            } else if (frame.dirty) {
                frame.beginWrite(new Page());
                return frame;
            } else {
                frames.remove(clock.removeFirst().address());
            }
        }
        return null;
    }

    private void finishWrite(Frame frame) {
        Page copy = requireNonNull(frame.writing);
        try {
            // Without this, a crash could leave half a split on disk, and no record to complete it from.
            flushLog.accept(copy.lsn());
            frame.file.write(frame.block, copy);
        } catch (RuntimeException | Error e) {
            // The page may be torn, and passes for clean. No checkpoint must discard the log that can rebuild it.
            throw fuse.panic(e);
        }
        synchronized (this) {
            frame.writing = null;
        }
    }

    /** Writes the pages that are dirty now, in the order of their files, while others go on changing them. */
    void writeAll(Checkpoint checkpoint) {
        long[] addresses = unwritten();
        Page spare = new Page();
        int written = 0;
        for (int i = 0; i < addresses.length; i++) {
            Frame frame = frames.get(addresses[i]);
            if (frame != null && beginWriteIfDirty(frame, spare)) {
                finishWrite(frame);
                written++;
            }
            checkpoint.pace((i + 1.0) / addresses.length);
        }
        checkpoint.wroteBuffers(written, capacity);
    }

    /** A page that someone else is writing counts too: the checkpoint's sync must come after that write. */
    private synchronized long[] unwritten() {
        return clock.stream()
                .filter(frame -> frame.dirty || frame.isBusy())
                .mapToLong(Frame::address)
                .sorted()
                .toArray();
    }

    private boolean beginWriteIfDirty(Frame frame, Page spare) {
        for (int attempt = 0; ; attempt++) {
            synchronized (this) {
                if (!frame.isBusy()) {
                    boolean dirty = frame.dirty;
                    if (dirty) {
                        frame.beginWrite(spare);
                    }
                    return dirty;
                }
            }
            giveWay(attempt);
        }
    }

    synchronized Set<Integer> relations() {
        return clock.stream().map(frame -> frame.file.relation()).collect(Collectors.toSet());
    }

    /** Forgets a file's pages, dirty or not. When it returns, none is being written. */
    void discard(PageFile file) {
        for (int attempt = 0; !tryDiscard(file); attempt++) {
            giveWay(attempt);
        }
    }

    private synchronized boolean tryDiscard(PageFile file) {
        boolean busy = false;
        for (Frame frame : clock) {
            if (frame.file.equals(file)) {
                frame.dirty = false;
                frames.remove(frame.address());
                busy |= frame.isBusy();
            }
        }
        clock.removeIf(frame -> frame.file.equals(file) && !frame.isBusy());
        return !busy;
    }

    private void giveWay(int attempt) {
        fuse.check();
        scheduler.spin(attempt);
    }
}
