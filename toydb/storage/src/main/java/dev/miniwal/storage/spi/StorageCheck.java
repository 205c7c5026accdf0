package dev.miniwal.storage.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.engine.ControlInfo;
import dev.miniwal.engine.DataDirectory;
import dev.miniwal.engine.DataDirectory.LogReport;
import dev.miniwal.engine.Transaction;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Host;
import dev.miniwal.storage.internal.page.PageFile;
import dev.miniwal.storage.internal.page.PageStore;
import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.storage.internal.row.Pruner;
import dev.miniwal.storage.internal.transaction.CommitLog;
import dev.miniwal.storage.internal.transaction.MvccSnapshot;
import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.internal.transaction.Transactions;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.wal.BlockReference;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Environment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Checks a directory's log, pages and trees, and changes nothing. An engine may be running, or have crashed.
 *
 * <p>Between checkpoints the files are not meant to be whole. So it reads them first, then the log from the redo point,
 * and excuses what recovery would put right: a bad page that the log rebuilds, and the shape of any tree that the log
 * changes. WAL before data ensures that the log it reads covers every write that it saw.
 */
public final class StorageCheck {
    /**
     * What was found.
     *
     * @param changingFiles how many of the files the log changes, so that their trees could not be checked
     */
    public record Report(LogReport log, int files, long pages, int changingFiles, List<String> damage) {}

    private record Block(int relation, int number) {}

    /** A block number for a fault of a whole file or of its tree, and a relation for one of the commit log. */
    private static final int NONE = -1;

    /** Block numbers for the faults of a file that only making or removing it puts right. */
    private static final int MISSING = -2;

    private static final int QUARANTINED = -3;

    private static final int POOL_PAGES = 64;

    /** An engine that checkpoints faster than we read would otherwise keep us from ever being sure. */
    private static final int MAX_ROUNDS_WITH_SAME_FAULTS = 10;

    private final Host host = new Host(Environment.system());
    private final Path root;
    private final Path directory;
    private final Relations relations;

    private final Map<Block, String> faults = new LinkedHashMap<>();
    private final Set<Integer> files = new TreeSet<>();
    private final Set<Integer> changing = new HashSet<>();
    private final Set<Block> beyondRepair = new HashSet<>();
    private final Set<Integer> toBeEmptied = new HashSet<>();
    /** The files whose length only the log can tell, as their meta pages are unreadable, each with the blocks accounted for. */
    private final Map<Integer, BitSet> unmeasured = new HashMap<>();

    private long pages;

    private StorageCheck(Path root) {
        this.root = root;
        directory = root.resolve(TableState.DIRECTORY);
        relations = new Relations(PageStore.readOnly(host, directory, POOL_PAGES), () -> SalvagedRows.NONE);
    }

    /** Throws as {@link DataDirectory#verify} does if the fault is in the log. */
    public static Report run(Path root, Consumer<LogRecord> progress) {
        return run(root, progress, session -> List.of());
    }

    /**
     * The same, with a look at what the rows mean.
     *
     * @param contents reads the tables and says what is wrong; it is asked only if they are sound and the log changes none
     */
    public static Report run(Path root, Consumer<LogRecord> progress, Function<StorageSession, List<String>> contents) {
        DataDirectory data = DataDirectory.at(root);
        List<String> earlier = List.of();
        for (int repeats = 0; ; ) {
            ControlInfo control = data.control();
            Report report = new StorageCheck(root).once(data, progress, contents);
            // A page may have been read during its write, or a checkpoint may have moved the redo point past its
            // excuse.
            repeats = report.damage.equals(earlier) ? repeats + 1 : 0;
            boolean sure = repeats > 0 && control.equals(data.control());
            if (report.damage.isEmpty() || sure || repeats == MAX_ROUNDS_WITH_SAME_FAULTS) {
                return report;
            }
            earlier = report.damage;
        }
    }

    private Report once(
            DataDirectory data, Consumer<LogRecord> progress, Function<StorageSession, List<String>> contents) {
        try {
            boolean saved = host.disk().exists(directory.resolve(TableState.COMMIT_LOG));
            if (saved || new DataFiles(root).wasSavedBy(host.disk(), TableState.NAME)) {
                examine();
            }
        } finally {
            host.disk().closeAll();
        }
        LogReport log = data.verify(progress.andThen(this::excuse));
        List<String> damage = new ArrayList<>();
        if (changing.isEmpty() && faults.isEmpty() && !files.isEmpty()) {
            attempt(new Block(NONE, NONE), () -> damage.addAll(read(contents)));
        }
        faults.values().stream().distinct().forEach(damage::add);
        changing.retainAll(files);
        return new Report(log, files.size(), pages, changing.size(), List.copyOf(damage));
    }

    private List<String> read(Function<StorageSession, List<String>> contents) {
        try {
            CommitLog commits = CommitLog.load(host.disk(), directory.resolve(TableState.COMMIT_LOG));
            Relations unread = new Relations(PageStore.readOnly(host, directory, POOL_PAGES), () -> SalvagedRows.NONE);
            return contents.apply(new TableSession(unread, reader(commits), null));
        } finally {
            host.disk().closeAll();
        }
    }

    private void examine() {
        files.add(Relations.CATALOG);
        files.addAll(relations.store().relations());
        attempt(new Block(NONE, NONE), () -> {
            CommitLog commits = CommitLog.load(host.disk(), directory.resolve(TableState.COMMIT_LOG));
            attempt(
                    new Block(Relations.CATALOG, NONE),
                    () -> new StoredCatalog(relations, reader(commits))
                            .entries()
                            .forEach(this::examine));
        });
        attempt(new Block(NONE, MISSING), () -> SalvageNote.read(host.disk(), directory));
        for (int relation : files) {
            attempt(
                    new Block(relation, NONE),
                    () -> examine(relations.get(relation, "").tree()));
        }
    }

    private Participant reader(CommitLog commits) {
        Supplier<Transaction> noLog = () -> {
            throw new IllegalStateException("a check writes nothing");
        };
        Transactions ended = new Transactions(new MvccSnapshot(commits, Long.MAX_VALUE));
        return new Participant(ended, noLog, host.newWaitQueue(), () -> {});
    }

    private void examine(CatalogEntry entry) {
        if (entry.hasFile()) {
            files.add(entry.file());
        }
        if (entry.unlogged() && !host.disk().exists(directory.resolve(UnloggedTables.MARKER))) {
            changing.add(entry.file());
            toBeEmptied.add(entry.file());
        }
        if (entry.quarantined()) {
            faults.put(new Block(entry.file(), QUARANTINED), Quarantine.describe(entry.name()));
        }
    }

    private void examine(Tree tree) {
        PageFile file = tree.file();
        if (toBeEmptied.contains(file.relation()) || faults.containsKey(new Block(file.relation(), QUARANTINED))) {
            return;
        }
        if (!file.exists()) {
            attempt(new Block(file.relation(), MISSING), () -> file.read(0));
            return;
        }
        pages += file.blocksOnDisk();
        if (!tree.hasMeta()) {
            unmeasured.computeIfAbsent(file.relation(), none -> new BitSet()).set(0, file.blocksOnDisk());
        }
        for (int number = 0, blocks = Math.max(1, tree.extent()); number < blocks; number++) {
            Block block = new Block(file.relation(), number);
            attempt(block, () -> file.read(block.number));
        }
        Pruner.check(tree);
    }

    private void attempt(Block place, Runnable check) {
        try {
            check.run();
        } catch (WalException e) {
            faults.putIfAbsent(place, requireNonNull(e.getMessage()));
        }
    }

    /** An image of the meta page says how many blocks there must be. Each must be on disk, or else come from the log. */
    private void measure(int relation, LogRecord record) {
        BitSet accountedFor = requireNonNull(unmeasured.get(relation));
        record.blocks().stream()
                .filter(PageStore::rebuilds)
                .forEach(rebuilt -> accountedFor.set((int) rebuilt.blockNumber()));
        record.blocks().stream()
                .filter(reference -> reference.blockNumber() == 0 && reference.hasImage())
                .forEach(meta -> {
                    IntStream.range(0, Tree.blockCountIn(meta))
                            .filter(number -> !accountedFor.get(number))
                            .forEach(number -> faults.putIfAbsent(
                                    new Block(relation, number),
                                    requireNonNull(relations
                                            .store()
                                            .file(relation)
                                            .damaged(number, "the file is too short")
                                            .getMessage())));
                    unmeasured.remove(relation);
                });
    }

    private void excuse(LogRecord record) {
        TableRecord.of(record).ifPresent(meaning -> {
            int relation = meaning.relation();
            changing.add(relation);
            faults.remove(new Block(relation, NONE));
            if (meaning.type() == TableRecord.Type.REMOVE) {
                faults.keySet().removeIf(block -> block.relation == relation);
            } else if (meaning.type() == TableRecord.Type.CREATE) {
                faults.remove(new Block(relation, MISSING));
            }
            if (unmeasured.containsKey(relation)) {
                measure(relation, record);
            }
            for (BlockReference reference : record.blocks()) {
                Block block = new Block(relation, (int) reference.blockNumber());
                if (faults.containsKey(block) && !PageStore.rebuilds(reference)) {
                    // Redo would stop here, before any later record could rebuild the page.
                    beyondRepair.add(block);
                } else if (!beyondRepair.contains(block)) {
                    faults.remove(block);
                }
            }
        });
    }
}
