package dev.miniwal.lab.internal.fate;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.CostModel;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.step.LedgerSteps;
import dev.miniwal.testkit.spi.step.Outcome;
import dev.miniwal.testkit.spi.step.ServerSteps;
import dev.miniwal.testkit.spi.step.Step;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.spi.format.RecordKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A real recovery on a fork of the disk, with the settings of the next start, and what its tables then hold. */
public final class TrialRecovery {
    /** Why the database did not start. */
    @Nullable
    String refusal;

    /** How the ledger breaks the contract, by the explorer's own judge. */
    @Nullable
    String violation;

    Rows rows = new Rows();
    final List<String> unreadable = new ArrayList<>();

    /** From the start of each COMMIT that was replayed to its end. */
    final Map<Long, Long> commits = new LinkedHashMap<>();

    long fromLsn;
    long endLsn;
    private boolean hasReplayed;
    private @Nullable Settings settings;

    /**
     * Recovers the directory in use. A standby, or a recovery that pauses at its target, is promoted.
     *
     * @param crashed a fork of the stage's disk, which this uses up
     * @param redoLsn where its control file says that the log ends, should nothing be replayed
     */
    public TrialRecovery(Stage stage, SimDisk crashed, long redoLsn, boolean hasLedger) {
        fromLsn = redoLsn;
        endLsn = redoLsn;
        crashed.setCostModel(CostModel.FREE);
        try (Stage fork = stage.after(crashed)) {
            fork.journal().listeners().add(new Replay());
            refusal = failureOf(new ServerSteps.Start(true), fork);
            if (refusal == null) {
                refusal = failureOf(this::read, fork);
            }
            if (refusal == null && hasLedger && unreadable.isEmpty()) {
                violation = failureOf(new LedgerSteps.Check(), fork);
            }
        }
    }

    private List<String> read(Stage fork) {
        Engine engine = fork.server().database().engine();
        settings = engine.settings();
        return fork.server().run(connection -> {
            if (engine.isInRecovery()) {
                connection.execute("select pg_promote()");
            }
            rows = Rows.read(connection, unreadable);
            return List.of();
        });
    }

    private static @Nullable String failureOf(Step step, Stage fork) {
        Outcome outcome = Outcome.of(step, fork);
        return outcome.failure() == null
                ? null
                : String.join(" ", outcome.lines()).replaceFirst("^(ERROR|BROKEN): ", "");
    }

    /** Those that it ran with, if it started. */
    public Optional<Settings> settings() {
        return Optional.ofNullable(settings);
    }

    /** Whether the database starts, and with the log up to a position. */
    public boolean reaches(long lsn) {
        return refusal == null && lsn <= endLsn;
    }

    /** Whether it starts from the record there. After a clean stop that one is read, and not replayed. */
    public boolean startsFrom(long lsn) {
        return refusal == null && lsn == fromLsn;
    }

    private final class Replay implements WalListener {
        @Override
        public void redone(LogRecord record) {
            if (!hasReplayed) {
                hasReplayed = true;
                fromLsn = record.start().value();
            }
            endLsn = record.end().value();
            if (record.resourceManager() == RecordKind.COMMIT.resourceManager()
                    && record.type() == RecordKind.COMMIT.type()) {
                commits.put(record.start().value(), endLsn);
            }
        }
    }
}
