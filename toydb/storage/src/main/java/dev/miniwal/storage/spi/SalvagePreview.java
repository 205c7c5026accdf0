package dev.miniwal.storage.spi;

import dev.miniwal.engine.ControlInfo;
import dev.miniwal.engine.DataDirectory;
import dev.miniwal.engine.DataDirectory.Loss;
import dev.miniwal.host.spi.Host;
import dev.miniwal.storage.internal.page.FilesAhead;
import dev.miniwal.storage.internal.page.PageStore;
import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.storage.internal.transaction.CommitLog;
import dev.miniwal.storage.internal.transaction.MvccSnapshot;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.host.Environment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Says which tables a salvage would leave ahead of its cut. It replays the catalog in memory, and changes nothing. */
public final class SalvagePreview {
    /**
     * What a salvage would cost.
     *
     * @param quarantined the tables that could then only be read out, dropped or truncated
     * @param unnamed the files that no table would have, and that would be set aside
     */
    public record Report(Loss loss, List<String> quarantined, List<String> unnamed) {}

    private static final int COMMIT_RESOURCE_MANAGER = 1;

    private final Host host = new Host(Environment.system());
    private final Path directory;
    private final ControlInfo control;
    private final Relations relations;
    private final FilesAhead filesAhead;
    private final List<LogRecord> catalogRecords = new ArrayList<>();
    private final List<Long> committed = new ArrayList<>();

    private SalvagePreview(Path root, ControlInfo control) {
        this.directory = root.resolve(TableState.DIRECTORY);
        this.control = control;
        this.relations = new Relations(PageStore.readOnly(host, directory, Integer.MAX_VALUE), () -> SalvagedRows.NONE);
        this.filesAhead = new FilesAhead(relations.store());
    }

    /** Nothing if the log is not damaged. */
    public static Optional<Report> of(Path root, Consumer<LogRecord> progress) {
        DataDirectory data = DataDirectory.at(root);
        SalvagePreview preview = new SalvagePreview(root, data.control());
        try {
            return data.previewSalvage(progress.andThen(preview::saw)).map(preview::report);
        } finally {
            preview.host.disk().closeAll();
        }
    }

    private void saw(LogRecord record) {
        if (record.resourceManager() == COMMIT_RESOURCE_MANAGER
                && record.typeName().equals("COMMIT")) {
            long near = control.nextTransactionId();
            committed.add(near + ((int) record.xid() - (int) near));
        }
        TableRecord.of(record).ifPresent(meaning -> {
            filesAhead.saw(record, meaning);
            if (meaning.relation() == Relations.CATALOG) {
                catalogRecords.add(record);
            }
        });
    }

    private Report report(Loss loss) {
        if (!control.stateName().equals(TableState.NAME)) {
            return new Report(loss, List.of(), List.of());
        }
        NavigableSet<Integer> ahead = filesAhead.find(loss.cutAt().value(), savedCommits()::isCommitted);
        Optional<SalvageNote> earlier = SalvageNote.read(host.disk(), directory);
        earlier.ifPresent(note -> ahead.addAll(note.ahead()));
        List<CatalogEntry> entries = earlier.flatMap(SalvageNote::entries).orElseGet(() -> replayCatalog(ahead));

        List<String> quarantined = entries.stream()
                .filter(CatalogEntry::hasFile)
                .filter(entry -> entry.quarantined() || ahead.contains(entry.file()) || isGone(entry.file()))
                .map(CatalogEntry::name)
                .toList();
        Set<Integer> named = entries.stream().map(CatalogEntry::file).collect(Collectors.toSet());
        List<String> unnamed = relations.store().relations().stream()
                .filter(file -> file >= Relations.FIRST_TABLE && !named.contains(file) && !filesAhead.isRemoved(file))
                .map(file -> TableState.DIRECTORY + "/" + file)
                .toList();
        return new Report(loss, quarantined, unnamed);
    }

    private CommitLog savedCommits() {
        Path saved = directory.resolve(TableState.COMMIT_LOG);
        return host.disk().exists(saved) ? CommitLog.load(host.disk(), saved) : new CommitLog();
    }

    private boolean isGone(int file) {
        return !filesAhead.isCreated(file) && relations.store().file(file).blocksOnDisk() == 0;
    }

    private List<CatalogEntry> replayCatalog(Set<Integer> ahead) {
        Tree catalog = relations.catalog().tree();
        CommitLog commits = savedCommits();
        if (!host.disk().exists(directory.resolve(TableState.COMMIT_LOG))) {
            catalog.creation().assume();
        }
        committed.forEach(id -> commits.mark(id, 0));
        catalogRecords.forEach(relations.store()::redoWhereReadable);
        return CatalogEntry.leftIn(
                catalog, new MvccSnapshot(commits, Long.MAX_VALUE), ahead.contains(Relations.CATALOG));
    }
}
