package dev.miniwal.storage.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.engine.state.StateContext;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Hosted;
import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.page.PageStore;
import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.storage.internal.transaction.CommitLog;
import dev.miniwal.storage.internal.transaction.MvccSnapshot;
import dev.miniwal.storage.internal.transaction.Transactions;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.WalException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables as the engine sees them: pages and a commit log, to be redone and saved. */
final class TableState implements DurableState {
    static final String NAME = "miniwal tables";
    static final String DIRECTORY = "base";
    static final String COMMIT_LOG = "xact";

    private record Opened(StateContext context, Path directory, Relations relations, CommitLog commits) {}

    private @Nullable Opened opened;

    /** Whether no checkpoint has written the commit log yet. */
    private boolean isNew;

    /** The files that the log goes on to remove. They may be gone already, so their records are passed over. */
    private final Set<Long> removed = new HashSet<>();

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void open(StateContext context) {
        Host host = ((Hosted) context).host();
        Disk disk = host.disk();
        Path directory = context.directory().resolve(DIRECTORY);
        int poolPages = (int) (context.settings().get(Storage.SHARED_BUFFERS) / Page.SIZE);
        Relations relations =
                new Relations(PageStore.writable(host, directory, poolPages, context::flushLogBeforeWriting));
        isNew = !context.wasSaved() && !disk.exists(directory.resolve(COMMIT_LOG));
        if (isNew) {
            relations.catalog().tree().creation().assume();
        }
        CommitLog commits = isNew ? new CommitLog() : CommitLog.load(disk, directory.resolve(COMMIT_LOG));
        opened = new Opened(context, directory, relations, commits);
    }

    private Opened opened() {
        return requireNonNull(opened);
    }

    Host host() {
        return relations().store().host();
    }

    Relations relations() {
        return opened().relations;
    }

    /** Once recovery is over: nothing runs, so whatever has not committed is aborted. */
    Transactions transactions() {
        return new Transactions(
                new MvccSnapshot(opened().commits, opened().context.nextTransactionId()));
    }

    @Override
    public void check(LogRecord record) {
        TableRecord meaning = TableRecord.of(record)
                .orElseThrow(() ->
                        new WalException("the record at " + record.start() + " is not one that these tables can redo"));
        if (meaning.type() == TableRecord.Type.REMOVE) {
            removed.add((long) meaning.relation());
        }
    }

    @Override
    public void redo(LogRecord record, long transactionId) {
        if (record.blocks().isEmpty()) {
            relations()
                    .store()
                    .redoRemoval(
                            TableRecord.of(record).orElseThrow().relation(),
                            record.end().value());
        } else if (!removed.contains(record.blocks().get(0).relation())) {
            relations().store().redo(record);
        }
    }

    @Override
    public void committed(long transactionId, long commitEndLsn) {
        opened().commits.mark(transactionId, commitEndLsn);
    }

    @Override
    public void save(Checkpoint checkpoint) {
        StateContext context = opened().context;
        Path directory = opened().directory;
        Disk disk = host().disk();
        relations().store().save(checkpoint);
        if (isNew) {
            // The commit log's presence says that there is a catalog, so the catalog's name must be durable first.
            disk.syncDirectory(directory);
            disk.syncDirectory(context.directory());
            isNew = false;
        }
        // This ends with a sync of the directory, which also makes the names of new files durable.
        opened().commits.save(disk, directory.resolve(COMMIT_LOG), checkpoint, context::flushLogBeforeWriting);
    }
}
