package dev.miniwal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.engine.state.StateContext;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.host.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A state of the user's own, which knows nothing of witnesses, on a log with no COMMIT to speak for it. */
class StateWitnessTest {
    private static final String SEGMENT = "000000010000000000000001";

    private final SimDisk disk = SimDisk.create(1);
    private StateContext context;
    private Engine engine = open();

    private Engine open() {
        DurableState state = new DurableState() {
            @Override
            public String name() {
                return "mine";
            }

            @Override
            public void open(StateContext opened) {
                context = opened;
            }

            @Override
            public void redo(LogRecord record, long transactionId) {}

            @Override
            public void committed(long transactionId, long commitEndLsn) {}

            @Override
            public void save(Checkpoint checkpoint) {}
        };
        return Engine.builder(disk.root())
                .environment(Environment.seeded(1))
                .segmentMegabytes(1)
                .state(state)
                .open();
    }

    @AfterEach
    void abandon() {
        engine.abandon();
    }

    private long log() {
        return engine.newTransaction()
                .record(200, 0)
                .data(new byte[100], 0, 100)
                .insert();
    }

    private Path segment() {
        return disk.root().resolve("pg_wal").resolve(SEGMENT);
    }

    private void cutPower() {
        engine.abandon();
        disk.cutPower(Survival.NOTHING);
    }

    private void assertRefused(String proof) {
        assertThatThrownBy(this::open).isInstanceOf(DamagedLogException.class).hasMessageContainingAll(SEGMENT, proof);
        assertThatThrownBy(() -> DataDirectory.at(disk.root()).verify(record -> {}))
                .hasMessageContaining(proof);
    }

    @Test
    void damageBeforeWhatTheStateHasWrittenIsRefused() throws IOException {
        long lsn = log();
        context.flushLogBeforeWriting(lsn);
        cutPower();
        disk.flipBit(segment(), lsn % (1 << 20) - 50, 0);

        assertRefused("the saved state proves that the log was flushed up to " + Lsn.format(lsn));

        DataDirectory.at(disk.root()).salvage(record -> {});
        engine = open();
        assertThat(context.gap())
                .hasValueSatisfying(gap ->
                        assertThat(lsn).isBetween(gap.from().value(), gap.to().value()));
    }

    @Test
    void damageAfterItIsATornTail() throws IOException {
        context.flushLogBeforeWriting(log());
        long lsn = log();
        engine.flush(new Lsn(lsn));
        cutPower();
        disk.flipBit(segment(), lsn % (1 << 20) - 50, 0);

        engine = open();

        assertThat(context.gap()).isEmpty();
    }

    @Test
    void oneUpdateCoversAllThatIsFlushedAndACommitMakesNone() {
        disk.startTrace();
        long first = log();
        long second = log();
        Transaction transaction = engine.newTransaction();
        transaction.emitMessage(true, "", new byte[1]);
        transaction.commit();
        assertThat(disk.traceText()).doesNotContain("witness");

        context.flushLogBeforeWriting(first);
        context.flushLogBeforeWriting(second);

        assertThat(disk.traceText()).containsOnlyOnce("datasync /miniwal.witness");
    }

    @Test
    void aSegmentThatIsCutShortIsRefusedWithNoWitnessAtAll() throws IOException {
        engine.flush(new Lsn(log()));
        cutPower();
        Files.write(segment(), Arrays.copyOf(Files.readAllBytes(segment()), 32 << 10));

        assertRefused("too short");
    }
}
