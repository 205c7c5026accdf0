package dev.miniwal.storage.internal.page;

import dev.miniwal.storage.spi.error.DamagedPageException;
import dev.miniwal.wal.LogRecord;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/**
 * Finds the files that a salvage leaves ahead of its cut. Show it the records up to the cut, and ask it before any of
 * them is replayed. It reads every page.
 */
public final class FilesAhead {
    private record Block(int relation, int number) {}

    private final PageStore store;
    private final Set<Block> rebuilt = new HashSet<>();
    private final Set<Integer> changed = new HashSet<>();
    private final Set<Integer> created = new HashSet<>();
    private final Set<Integer> removed = new HashSet<>();

    /** The transactions that changed each created file. */
    private final Map<Integer, Set<Long>> writers = new HashMap<>();

    public FilesAhead(PageStore store) {
        this.store = store;
    }

    public void saw(LogRecord record, TableRecord meaning) {
        switch (meaning.type()) {
            case CREATE -> created.add(meaning.relation());
            case REMOVE -> removed.add(meaning.relation());
            default -> changed.add(meaning.relation());
        }
        if (isCreated(meaning.relation()) && record.xid() != 0) {
            writers.computeIfAbsent(meaning.relation(), none -> new HashSet<>()).add(record.xid());
        }
        record.blocks().stream()
                .filter(PageStore::rebuilds)
                .forEach(reference -> rebuilt.add(new Block(meaning.relation(), (int) reference.blockNumber())));
    }

    /** Whether replay can make the file from nothing. */
    public boolean isCreated(int relation) {
        return created.contains(relation);
    }

    public boolean isRemoved(int relation) {
        return removed.contains(relation);
    }

    /**
     * Those with a page from past the cut or a torn one that replay cannot rebuild, and those that are gone too soon. Replay
     * would make such a file again if it has the CREATE, but perhaps with half of a transaction that counts as committed.
     *
     * @param savedAsCommitted asks the commit log as it is on disk
     */
    public NavigableSet<Integer> find(long cutLsn, LongPredicate savedAsCommitted) {
        NavigableSet<Integer> ahead = new TreeSet<>(changed);
        ahead.removeIf(relation -> store.file(relation).exists()
                || (isCreated(relation)
                        && writers.getOrDefault(relation, Set.of()).stream().noneMatch(savedAsCommitted::test)));
        store.relations().stream()
                .filter(relation -> isAhead(store.file(relation), cutLsn))
                .forEach(ahead::add);
        ahead.removeAll(removed);
        return ahead;
    }

    private boolean isAhead(PageFile file, long cutLsn) {
        return IntStream.range(0, file.blocksOnDisk()).anyMatch(block -> {
            try {
                return file.read(block).lsn() > cutLsn;
            } catch (DamagedPageException torn) {
                return !rebuilt.contains(new Block(file.relation(), block));
            }
        });
    }
}
