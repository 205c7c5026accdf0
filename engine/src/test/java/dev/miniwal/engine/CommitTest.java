package dev.miniwal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.engine.state.RecordType;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.OutcomeUnknownException;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.host.Scheduler;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitTest extends OnSimDisk {
    @Test
    void aCommitBearsWitnessToTheLastFlush() {
        Engine engine = open();
        Lsn first = ledger.commit();
        Lsn second = ledger.commit();

        try (Stream<LogRecord> records = engine.read(first, second)) {
            assertThat(records.map(record -> record.typeName() + " " + record.xid() + " " + record.description()))
                    .satisfiesExactly(
                            change -> assertThat(change)
                                    .isEqualTo("CHANGE 4 type \"entry\"; payload (8 bytes): 00 00 00 00 00 00 00 02"),
                            change -> assertThat(change).startsWith("CHANGE 4"),
                            commit -> assertThat(commit)
                                    .startsWith("COMMIT 4 2026-01-01")
                                    .endsWith("witness " + first));
        }
    }

    @Test
    void readingLogThatIsGoneSaysSo() {
        Engine engine = open();
        Lsn first = ledger.commit();
        ledger.fillSegments(1);
        engine.checkpoint();

        assertThatThrownBy(() -> engine.read(first, engine.flushLsn()).toList())
                .hasMessageContainingAll(Ledger.name(1), "the segment is missing");
    }

    @Test
    void aTransactionThatLogsNothingWritesNothingAndAnAbortIsNotFlushed() {
        Engine engine = open();
        Transaction transaction = engine.newTransaction();

        assertThat(changesDuring(() -> {
                    assertThat(transaction.commit()).isZero();
                    transaction.emitMessage(true, "p", new byte[1]);
                    transaction.abort();
                }))
                .isEmpty();
        assertThat(engine.count(Counter.RECORDS)).isEqualTo(2);
    }

    @Test
    void anAsynchronousCommitIsLostToACutAtOnceAndSafeAfterThreeDelays() {
        open("synchronous_commit=off");
        ledger.idle(Duration.ofMillis(50));
        ledger.commit();
        ledger.cutPowerAndRecover(disk, Survival.NOTHING);
        assertThat(ledger.transactions()).isEmpty();

        Random random = new Random(1);
        for (int round = 0; round < 40; round++) {
            Lsn end = ledger.commit(random.nextInt(20_000));
            for (int i = 0; i < 6; i++) {
                ledger.idle(Duration.ofMillis(97));
                ledger.commit(random.nextInt(3000));
            }
            assertThat(ledger.engine.flushLsn()).isGreaterThanOrEqualTo(end);
        }
    }

    @Test
    void aBacklogIsFlushedWithoutWaitingForTheDelay() {
        Engine engine = open("synchronous_commit=off", "wal_writer_delay=10s", "wal_writer_flush_after=32kB");
        Lsn start = engine.flushLsn();

        ledger.commit(10_000);
        ledger.idle(Duration.ofSeconds(1));
        assertThat(engine.flushLsn()).isEqualTo(start);

        Lsn end = ledger.commit(40_000);
        ledger.idle(Duration.ofSeconds(1));
        assertThat(engine.flushLsn()).isEqualTo(end);
    }

    @Test
    void anIdleWalWriterSleepsUntilACommitWakesIt() {
        Environment seeded = Environment.seeded(1);
        AtomicInteger rests = new AtomicInteger();
        Scheduler counting = (Scheduler) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Scheduler.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("park")
                            && Thread.currentThread().getName().endsWith("walwriter")) {
                        rests.incrementAndGet();
                    }
                    return method.invoke(seeded.scheduler(), arguments);
                });
        ledger = new Ledger(disk.root(), "synchronous_commit=off");
        ledger.environment = new Environment(counting, seeded.clock(), seeded.random());
        ledger.open();

        ledger.idle(Duration.ofSeconds(100));
        assertThat(rests).hasValue(1);

        Lsn end = ledger.commit();
        ledger.idle(Duration.ofMillis(10));
        assertThat(ledger.engine.flushLsn()).isEqualTo(end);
    }

    @ParameterizedTest
    @CsvSource({"2, 0", "3, 50"})
    void commitDelayAppliesOnlyWithEnoughSiblings(int siblings, long expectedMillis) {
        Engine engine = open("commit_delay=50000", "commit_siblings=3");
        IntStream.range(0, siblings).forEach(i -> engine.newTransaction().id());
        long start = ledger.environment.scheduler().nanoTime();

        ledger.commit();

        assertThat(TimeUnit.NANOSECONDS.toMillis(ledger.environment.scheduler().nanoTime() - start) / 10 * 10)
                .isEqualTo(expectedMillis);
    }

    @Test
    void aFailedSyncLeavesTheOutcomeUnknownAndStopsTheEngine() {
        List<String> panics = new ArrayList<>();
        ledger = new Ledger(disk.root()).seeded(1);
        ledger.listener = new WalListener() {
            @Override
            public void panicked(EngineStoppedException reason) {
                panics.add(reason.getMessage());
            }

            @Override
            public void flushed(long lsn) {
                throw new IllegalStateException("a listener's own fault harms nobody");
            }
        };
        ledger.open().commit();
        disk.inject(When.sync(Ledger.name(1)), Fault.ioError());

        assertThatThrownBy(ledger::commit)
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining(Ledger.name(1));
        assertThatThrownBy(ledger::commit).isInstanceOf(EngineStoppedException.class);
        assertThat(ledger.transactions()).containsExactly(1L);
        assertThat(panics).hasSize(1);
        assertThat(changesDuring(ledger.engine::close)).isEmpty();
    }

    @Test
    void shortWritesAreCompleted() {
        open();
        disk.inject(When.write("**").onwards(), Fault.shortWrite(3000));

        ledger.fillSegments(2);
        ledger.cutPowerAndRecover(disk, Survival.NOTHING);

        ledger.checkContract();
    }

    @Test
    void abandoningEndsEveryThreadWithNoFurtherOperation() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        open("synchronous_commit=off");
        ledger.commit();
        Thread held = ledger.holdAt(InjectionPoint.CHECKPOINT_BEFORE_SAVE, ledger.engine::checkpoint);
        long operations = disk.operationCount();

        ledger.abandon();
        ledger.join(held);

        assertThat(disk.operationCount()).isEqualTo(operations);
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().startsWith("miniwal"))
                .isSubsetOf(before);
    }

    @Test
    void closingBesideCommittersKeepsWhatWasAcknowledged() {
        for (long seed = 0; seed < 20; seed++) {
            disk = SimDisk.create(seed);
            ledger = new Ledger(disk.root()).seeded(seed).open();
            List<Thread> committers = Stream.generate(() -> ledger.start(() ->
                            Ledger.untilStopped(() -> IntStream.range(0, 1000).forEach(ledger::commit))))
                    .limit(3)
                    .toList();
            ledger.idle(Duration.ofMillis(20));
            ledger.engine.close();
            committers.forEach(ledger::join);

            assertThat(DataDirectory.at(disk.root()).verify(record -> {}).shutDown())
                    .isTrue();
            ledger.cutPowerAndRecover(disk, Survival.NOTHING);
            ledger.checkContract();
            ledger.abandon();
        }
    }

    @Test
    void oneSeedGivesTheSameLogBytesTwice() throws IOException {
        Map<String, Integer> first = busyRun(7);

        assertThat(busyRun(7)).isEqualTo(first);
        assertThat(busyRun(8)).isNotEqualTo(first);
    }

    private Map<String, Integer> busyRun(long seed) throws IOException {
        disk = SimDisk.create(1);
        ledger = new Ledger(
                        disk.root(),
                        "min_wal_size=2MB",
                        "max_wal_size=4MB",
                        "synchronous_commit=off",
                        "wal_writer_delay=5ms")
                .seeded(seed)
                .open();
        IntStream.range(0, 4)
                .mapToObj(thread ->
                        ledger.start(() -> IntStream.range(0, 50).forEach(i -> ledger.commit(i * thread * 700))))
                .toList()
                .forEach(ledger::join);
        ledger.abandon();
        assertThat(Stream.of(Counter.CHECKPOINTS_DONE, Counter.SEGMENTS_RECYCLED, Counter.SYNCS)
                        .map(ledger::count))
                .doesNotContain(0L);
        return Ledger.fingerprint(disk.root());
    }

    @Test
    void aRedoThatThrowsStopsTheEngineBeforeHalfATransactionCanBeSaved() {
        RecordType broken = new RecordType("broken", in -> {
            throw new ArithmeticException("overdrawn");
        });
        EngineBuilder builder = Engine.builder(disk.root()).recordType(broken).snapshot(out -> {}, in -> {});
        try (Engine engine = builder.open()) {
            assertThatThrownBy(() -> engine.commit(new RecordType("other", in -> {}).change(out -> {})))
                    .hasMessageContaining("\"other\" is not registered");
            assertThatThrownBy(() -> engine.commit(broken.change(out -> {})))
                    .isInstanceOf(OutcomeUnknownException.class)
                    .hasMessageContaining("overdrawn");
            assertThat(engine.isRunning()).isFalse();
        }
        assertThatThrownBy(builder::open)
                .hasMessageContainingAll("could not redo Transaction/COMMIT at 0/10000C8", "overdrawn");
    }

    @Test
    void theInsertPositionCanAlwaysBeFlushedToAndAnIdleWeekIsNoDeadlock() {
        Engine engine = open("wal_writer_delay=10s");
        ledger.fillSegments(1);
        engine.flush(engine.insertLsn());
        assertThatThrownBy(() -> engine.flush(Lsn.parse("1/0"))).hasMessageContaining("past the end of the log");

        ledger.idle(Duration.ofDays(7));
        assertThat(engine.isRunning()).isTrue();
    }
}
