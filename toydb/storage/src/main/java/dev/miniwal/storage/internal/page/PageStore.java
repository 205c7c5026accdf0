package dev.miniwal.storage.internal.page;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.engine.Transaction;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.storage.spi.error.DamagedPageException;
import dev.miniwal.wal.BlockReference;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.RecordBuilder;
import dev.miniwal.wal.Safeguard;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;

/** The files of pages behind their buffer pool, and the log's rules for changing them. For any thread. */
public final class PageStore {
    private static final Pattern FILE_NAME = Pattern.compile("[1-9][0-9]{0,8}");

    private record Doomed(PageFile file, long removalLsn) {}

    private final Host host;
    private final Path directory;
    private final LongConsumer flushLog;
    private final boolean writable;
    private final BufferPool pool;
    private final OpenFiles openFiles = new OpenFiles();
    private final Map<Integer, PageFile> files = new ConcurrentHashMap<>();
    private final Mutex removal;

    /** Guarded by {@code removal}, and empty unless a deletion has failed. */
    private final Queue<Doomed> doomed = new ArrayDeque<>();

    private PageStore(Host host, Path directory, int poolPages, LongConsumer flushLog, boolean writable) {
        this.host = host;
        this.directory = directory;
        this.flushLog = flushLog;
        this.writable = writable;
        this.pool = new BufferPool(host.scheduler(), host.fuse(), poolPages, flushLog);
        this.removal = host.newMutex();
    }

    /** {@code flushLog} is called with a page's LSN before the page is written. */
    public static PageStore writable(Host host, Path directory, int poolPages, LongConsumer flushLog) {
        return new PageStore(host, directory, poolPages, flushLog, true);
    }

    public static PageStore readOnly(Host host, Path directory, int poolPages) {
        return new PageStore(host, directory, poolPages, lsn -> {}, false);
    }

    public Host host() {
        return host;
    }

    public PageFile file(int relation) {
        PageFile known = files.get(relation);
        return known != null
                ? known
                : files.computeIfAbsent(
                        relation,
                        absent ->
                                new PageFile(host.disk(), host.scheduler(), openFiles, directory, relation, writable));
    }

    /** The numbers of the files that are on disk. */
    public List<Integer> relations() {
        List<String> names = host.disk().exists(directory) ? host.disk().list(directory) : List.of();
        return names.stream()
                .filter(FILE_NAME.asMatchPredicate())
                .map(Integer::valueOf)
                .toList();
    }

    /** The same, and those whose pages have not been written yet. */
    public Set<Integer> relationsWithUnwritten() {
        // The pool is asked first, since a page that leaves it meanwhile is then on disk.
        Set<Integer> cached = pool.relations();
        Set<Integer> all = new LinkedHashSet<>(relations());
        cached.stream().sorted().forEach(all::add);
        return all;
    }

    public Page read(PageFile file, int block) {
        return pool.read(file, block);
    }

    /** Changes the pages, logs one record for them all, and gives them its LSN. A crash keeps all of it or none. */
    void log(Transaction xact, TableRecord meaning, PageFile file, List<Edits> change) {
        if (file.isUnlogged()) {
            changeWithoutLog(file, change);
            return;
        }
        RecordBuilder record = meaning.begin(xact);
        Page[] pages = new Page[change.size()];
        try {
            for (int i = 0; i < pages.length; i++) {
                Edits edits = change.get(i);
                pages[i] = applied(file, edits);
                ByteBuffer data = edits.encoded();
                record.page(file.relation(), edits.block, pages[i].bytes(), pages[i].lsn())
                        .hole(pages[i].holeOffset(), pages[i].holeLength())
                        .pageData(data.array(), data.arrayOffset(), data.limit());
                if (edits.formats()) {
                    record.initializesPage();
                }
            }
            long lsn = record.insert();
            for (int i = 0; i < pages.length; i++) {
                pages[i].setLsn(lsn);
                pool.unpin(file, change.get(i).block);
            }
        } catch (RuntimeException | Error e) {
            // There is no undo, and a page that is ahead of the log must never be read or written.
            throw host.fuse().panic(e);
        }
    }

    private void changeWithoutLog(PageFile file, List<Edits> change) {
        try {
            assume(file, change);
        } catch (RuntimeException | Error e) {
            throw host.fuse().panic(e); // Half a change must not be read.
        }
    }

    /** Throws away a file that no log can mend. */
    public void erase(PageFile file) {
        pool.discard(file);
        file.delete();
    }

    /** Makes pages that every new directory starts with, and that therefore need no record. */
    void assume(PageFile file, List<Edits> change) {
        for (Edits edits : change) {
            applied(file, edits);
            pool.unpin(file, edits.block);
        }
    }

    private Page applied(PageFile file, Edits edits) {
        Page page = pool.pin(file, edits.block, edits.formats());
        Edits.apply(edits.encoded(), page);
        return page;
    }

    /** Whether redo can make a page right whatever its file holds, a torn page included. */
    public static boolean rebuilds(BlockReference reference) {
        return reference.hasImage() || reference.initializesPage();
    }

    /** Repeats a record on each page that lacks it, as the page's LSN tells. */
    public void redo(LogRecord record) {
        for (BlockReference reference : record.blocks()) {
            redo(reference, record.end().value());
        }
    }

    /** The same for a file that a salvage has left in pieces. */
    public void redoWhereReadable(LogRecord record) {
        for (BlockReference reference : record.blocks()) {
            try {
                redo(reference, record.end().value());
            } catch (DamagedPageException unreadable) {
                // Its table is quarantined, so nobody will take what is left for the whole.
            }
        }
    }

    private void redo(BlockReference reference, long lsn) {
        PageFile file = file((int) reference.relation());
        int block = (int) reference.blockNumber();
        if (rebuilds(reference) || read(file, block).lsn() < lsn) {
            Page page = pool.pin(file, block, rebuilds(reference));
            if (reference.hasImage()) {
                reference.restoreImage(page.bytes());
            } else {
                Edits.apply(reference.data(), page);
            }
            page.setLsn(lsn);
            pool.unpin(file, block);
        } else if (host.upholds(Safeguard.SYNC_BEFORE_REPLAY)) {
            // What was read may be only in the page cache, even after a sync that failed. So it is written again.
            pool.pin(file, block, false);
            pool.unpin(file, block);
        }
    }

    /** The file's records were passed over, so it may be torn. It must not outlast the checkpoint that ends recovery. */
    public void redoRemoval(int relation, long removalLsn) {
        // On a standby, this keeps a later recovery from stopping where the table was still alive.
        flushLog.accept(removalLsn);
        // A standby cannot read ahead, so it may have cached pages, whose write would bring the file back.
        pool.discard(file(relation));
        file(relation).delete();
        files.remove(relation);
    }

    /** Writes and syncs every page that was changed before this call. The names of new files are not yet durable. */
    public void save(Checkpoint checkpoint) {
        // A removal that was logged before the redo point is completed first, since no replay will hear of it.
        removal.lock();
        try {
            deleteDoomed();
        } finally {
            removal.unlock();
        }
        pool.writeAll(checkpoint);
        new TreeMap<>(files).values().forEach(file -> file.sync(checkpoint));
    }

    /** Deletes a file that nobody uses any more. Recovery then passes over its records, wherever they are. */
    public void remove(Transaction xact, int relation, String table) {
        PageFile file = file(relation);
        removal.lock();
        try {
            long lsn = new TableRecord(TableRecord.Type.REMOVE, relation, table, new byte[0])
                    .begin(xact)
                    .insert();
            pool.discard(file);
            doomed.add(new Doomed(file, lsn));
            deleteDoomed();
        } finally {
            removal.unlock();
        }
    }

    private void deleteDoomed() {
        for (Doomed next = doomed.peek(); next != null; next = doomed.peek()) {
            if (next.file.exists()) {
                // Without this, a crash could lose the record and the commit of the DROP, but not bring the file back.
                flushLog.accept(next.removalLsn);
                next.file.delete();
            }
            files.remove(doomed.remove().file.relation());
        }
    }
}
