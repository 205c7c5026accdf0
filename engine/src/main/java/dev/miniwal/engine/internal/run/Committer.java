package dev.miniwal.engine.internal.run;

import static java.util.Objects.requireNonNull;

import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.wal.spi.commit.CommitSteps;
import dev.miniwal.wal.spi.commit.CommitWait;
import dev.miniwal.wal.spi.commit.TransactionIds;
import dev.miniwal.wal.spi.commit.TransactionWriter;
import dev.miniwal.wal.spi.write.Log;
import dev.miniwal.walwriter.spi.WalWriter;
import org.jspecify.annotations.Nullable;

/** Commits one thread's transactions, and waits for each as its settings ask. It allocates nothing. */
public final class Committer implements CommitWait {
    private final TransactionWriter writer;
    private final Log log;
    private final WalWriter walWriter;
    private final TransactionIds ids;

    private @Nullable Settings settings;

    Committer(TransactionWriter writer, Log log, WalWriter walWriter, TransactionIds ids) {
        this.writer = writer;
        this.log = log;
        this.walWriter = walWriter;
        this.ids = ids;
    }

    public TransactionWriter writer() {
        return writer;
    }

    public long commit(Settings session, CommitSteps steps) {
        settings = session;
        return writer.commit(this, steps);
    }

    @Override
    public boolean await(long commitEndLsn) {
        Settings session = requireNonNull(settings);
        if (!session.get(EngineSettings.SYNCHRONOUS_COMMIT).waitsForFlush()) {
            walWriter.flushSoon(commitEndLsn);
            return false;
        }
        log.flush(commitEndLsn, commitDelayNanos(session));
        return true;
    }

    /** Waiting for others to join a flush pays only if there are others, and a sync to save. */
    private long commitDelayNanos(Settings session) {
        boolean worthIt =
                ids.active() - 1 >= session.get(EngineSettings.COMMIT_SIBLINGS) && session.get(EngineSettings.FSYNC);
        return worthIt ? session.get(EngineSettings.COMMIT_DELAY).toNanos() : 0;
    }
}
