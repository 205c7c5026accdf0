package dev.miniwal.storage.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.engine.state.LogGap;
import dev.miniwal.engine.state.StateContext;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Host;
import dev.miniwal.storage.internal.page.FilesAhead;
import dev.miniwal.storage.internal.page.PageStore;
import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.storage.internal.transaction.CommitLog;
import dev.miniwal.storage.internal.transaction.MvccSnapshot;
import dev.miniwal.storage.internal.transaction.ReplayedCommits;
import dev.miniwal.storage.internal.transaction.Transactions;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.agrona.collections.IntHashSet;
import org.jspecify.annotations.Nullable;

/** The tables as the engine sees them: pages and a commit log, to be redone and saved. */
final class TableState implements DurableState {
    static final String NAME = "miniwal tables";
    static final String DIRECTORY = "base";
    static final String COMMIT_LOG = "xact";

    private record Opened(StateContext context, Path directory, Relations relations, CommitLog commits) {}

    private @Nullable Host host;
    private @Nullable Opened opened;

    /** Whether no checkpoint has written the commit log yet. */
    private boolean isNew;

    /** Written by replay alone, and read once that is over. */
    private long replayedLsn;

    /** From the start that follows a salvage until replay begins. */
    private @Nullable FilesAhead filesAhead;

    /** The files that a salvage left ahead of the log, which replay may find in any state. */
    private Set<Integer> ahead = Set.of();

    /** The files that the log goes on to remove. They may be gone already, so their records are passed over. */
    private final IntHashSet removed = new IntHashSet();

    /** From when a standby's tables can be read until its promotion. */
    private volatile @Nullable HotStandby hot;

    /** Those of a hot standby, which go on after its promotion. */
    private volatile @Nullable Transactions readers;

    /** The engine calls this before any other method. */
    TableState on(Host shared) {
        host = shared;
        return this;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void open(StateContext context) {
        Host host = host();

        Disk disk = host.disk();
        Path directory = context.directory().resolve(DIRECTORY);
        PageStore store = PageStore.writable(
                host, directory, Storage.poolPages(context.settings()), context::flushLogBeforeWriting);
        Relations relations = new Relations(store, () -> context.settings().get(Storage.SALVAGED_ROWS));
        if (context.gap().isPresent() && host.upholds(Safeguard.SALVAGE_QUARANTINE)) {
            filesAhead = new FilesAhead(store);
        }
        ahead = SalvageNote.read(disk, directory)
                .<Set<Integer>>map(SalvageNote::ahead)
                .orElse(Set.of());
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
        return requireNonNull(host);
    }

    Relations relations() {
        return opened().relations;
    }

    /** Once recovery is over: nothing runs, so whatever has not committed is aborted. */
    Transactions transactions() {
        return readers()
                .orElseGet(() -> new Transactions(
                        new MvccSnapshot(opened().commits, opened().context.nextTransactionId())));
    }

    Optional<Transactions> readers() {
        return Optional.ofNullable(readers);
    }

    void consistent(LongSupplier behindNanos) {
        StateContext context = opened().context;
        if (context.settings().get(Storage.HOT_STANDBY)) {
            LongSupplier patience = () -> {
                Duration delay = context.settings().get(Storage.MAX_STANDBY_STREAMING_DELAY);
                return delay.isNegative()
                        ? Scheduler.FOREVER - 1
                        : Math.max(0, delay.toNanos() - behindNanos.getAsLong());
            };
            HotStandby begun = new HotStandby(
                    relations(),
                    new ReplayedCommits(
                            opened().commits, context.nextTransactionId(), host().newWaitQueue(), patience));
            hot = begun;
            readers = begun.transactions();
        }
    }

    @Override
    public void check(LogRecord record) {
        TableRecord.Type type = TableRecord.typeOf(record);
        if (type == null) {
            throw new WalException("the record at " + record.start() + " is not one that these tables can redo");
        } else if (type == TableRecord.Type.REMOVE) {
            removed.add(TableRecord.of(record).orElseThrow().relation());
        }
        if (filesAhead != null) {
            filesAhead.saw(record, TableRecord.of(record).orElseThrow());
        }
    }

    /** Comes before replay changes a page, since that can hide that its file is ahead of the log. */
    private void noteSalvage() {
        if (filesAhead != null) {
            LogGap gap = opened().context.gap().orElseThrow();
            SalvageNote found = new SalvageNote(
                    gap.to().value() - gap.from().value(),
                    filesAhead.find(gap.from().value(), opened().commits::isCommitted),
                    Optional.empty());
            SalvageNote note = salvageNote().map(found::after).orElse(found);
            note.write(host().disk(), directory());
            ahead = note.ahead();
            filesAhead = null;
        }
    }

    Optional<SalvageNote> salvageNote() {
        return SalvageNote.read(host().disk(), directory());
    }

    /** The end of the last change or commit that was replayed, or 0. Ask once recovery is over. */
    long replayedLsn() {
        return replayedLsn;
    }

    boolean hasReplayed() {
        return replayedLsn > 0;
    }

    Path directory() {
        return opened().directory;
    }

    @Override
    public void recovered() {
        noteSalvage();
        Optional.ofNullable(hot)
                .ifPresent(standby -> standby.end(opened().context.nextTransactionId()));
        hot = null;
    }

    /** A short replay is saved at once, and so is one that has yet to make the directory. */
    @Override
    public boolean needsCheckpointAfter(long replayedBytes) {
        return isNew
                || replayedBytes < opened().context.settings().get(Storage.RECOVERY_CHECKPOINT_THRESHOLD)
                || salvageNote().isPresent();
    }

    @Override
    public void redo(LogRecord record, long transactionId) {
        HotStandby standby = hot;
        if (standby == null) {
            redo(record);
        } else {
            standby.redo(record, transactionId, () -> redo(record));
        }
    }

    private void redo(LogRecord record) {
        replayedLsn = record.end().value();
        noteSalvage();
        if (record.blocks().isEmpty()) {
            relations()
                    .store()
                    .redoRemoval(
                            TableRecord.of(record).orElseThrow().relation(),
                            record.end().value());
            return;
        }
        int relation = (int) record.blocks().get(0).relation();
        if (ahead.contains(relation)) {
            relations().store().redoWhereReadable(record);
        } else if (!removed.contains(relation)) {
            relations().store().redo(record);
        }
    }

    @Override
    public void committed(long transactionId, long commitEndLsn) {
        replayedLsn = commitEndLsn;
        HotStandby standby = hot;
        if (standby == null) {
            opened().commits.mark(transactionId, commitEndLsn);
        } else {
            standby.commit(transactionId, commitEndLsn, opened().context.nextTransactionId());
        }
    }

    @Override
    public void save(Checkpoint checkpoint) {
        StateContext context = opened().context;
        Path directory = opened().directory;
        Disk disk = host().disk();
        // Taken first, so that the pages of every commit in it are saved below. A salvage relies on that.
        CommitLog commits = opened().commits.copy();
        boolean isLast = relations().hasFrozenUnloggedTables();
        relations().store().save(checkpoint);
        if (isNew) {
            // The commit log's presence says that there is a catalog, so the catalog's name must be durable first.
            disk.syncDirectory(directory);
            disk.syncDirectory(context.directory());
            isNew = false;
        }
        // This ends with a sync of the directory, which also makes the names of new files durable.
        commits.save(disk, directory.resolve(COMMIT_LOG), checkpoint, context::flushLogBeforeWriting);
        if (isLast) {
            new UnloggedTables(relations(), directory)
                    .markWhole(checkpoint.redo().value());
        }
    }
}
