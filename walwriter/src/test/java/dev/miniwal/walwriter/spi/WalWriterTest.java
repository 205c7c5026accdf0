package dev.miniwal.walwriter.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.write.Log;
import java.time.Duration;
import org.agrona.concurrent.AgentInvoker;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each {@code invoke} is one round of the agent, on the test's own thread. */
class WalWriterTest {
    private static final Duration DELAY = Duration.ofMillis(200);

    private final BareLog bare = new BareLog();
    private final Log log = bare.log;
    private final WalWriter writer =
            new WalWriter(bare.host.scheduler(), bare.host.fuse(), log, () -> new WalWriter.Options(DELAY, 64 << 10));
    private final AgentInvoker rounds = new AgentInvoker(Assertions::fail, null, writer);

    @BeforeEach
    void start() {
        rounds.start();
    }

    @Test
    void aPartlyFilledPageWithNoCommitIsLeftAlone() {
        bare.append(100);
        bare.pass(DELAY);

        rounds.invoke();

        assertThat(log.writtenLsn()).isEqualTo(BareLog.SEGMENT);
    }

    @Test
    void anAsynchronousCommitIsWrittenAtOnceAndFlushedAfterTheDelay() {
        long commit = bare.append(100);
        writer.flushSoon(commit);

        rounds.invoke();
        assertThat(log.writtenLsn()).isEqualTo(commit);
        assertThat(log.flushedLsn()).isLessThan(commit);

        bare.pass(DELAY);
        rounds.invoke();
        assertThat(log.flushedLsn()).isEqualTo(commit);
    }

    @Test
    void fullPagesGoFirst() {
        long commit = bare.append(20_000);
        writer.flushSoon(commit);

        rounds.invoke();

        assertThat(log.writtenLsn()).isEqualTo(LogLayout.pageStart(commit));
    }

    @Test
    void aBacklogIsFlushedWithoutWaiting() {
        long end = bare.append(100_000);

        rounds.invoke();

        assertThat(log.flushedLsn()).isEqualTo(end);
    }

    @Test
    void itSleepsWhileTheLogStandsStillAndACommitWakesIt() {
        writer.start();
        bare.pass(Duration.ofMinutes(1));
        assertThat(writer.idleNanos()).isEqualTo(Scheduler.FOREVER);

        long commit = bare.append(100);
        writer.flushSoon(commit);
        bare.pass(DELAY.dividedBy(4));
        assertThat(log.flushedLsn()).isEqualTo(commit);

        bare.pass(DELAY.multipliedBy(3));
        assertThat(writer.idleNanos()).isEqualTo(Scheduler.FOREVER);
        writer.stop();
    }

    @Test
    void afterAShortSleepACommitWaitsForTheNextRound() {
        writer.start();
        bare.pass(DELAY.multipliedBy(3).plus(DELAY.dividedBy(4)));

        long commit = bare.append(100);
        writer.flushSoon(commit);
        bare.pass(DELAY.dividedBy(2));
        assertThat(log.writtenLsn()).isLessThan(commit);

        bare.pass(DELAY.dividedBy(2));
        assertThat(log.flushedLsn()).isEqualTo(commit);
        writer.stop();
    }

    @Test
    void aFullPageWakesItWithNoCommit() {
        writer.start();
        bare.pass(DELAY.multipliedBy(3));

        long end = bare.append(20_000);
        bare.pass(DELAY.multipliedBy(2));
        writer.stop();

        assertThat(log.flushedLsn()).isGreaterThanOrEqualTo(LogLayout.pageStart(end));
    }
}
