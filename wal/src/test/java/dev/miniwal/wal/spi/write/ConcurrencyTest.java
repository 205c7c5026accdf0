package dev.miniwal.wal.spi.write;

import static dev.miniwal.wal.spi.write.TestLog.bytesOf;
import static dev.miniwal.wal.spi.write.TestLog.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.host.InjectionPoints;
import dev.miniwal.wal.host.Scheduler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ConcurrencyTest {
    private static List<Thread> startAll(Scheduler scheduler, int count, IntConsumer body) {
        return IntStream.range(0, count)
                .mapToObj(i -> scheduler.start("worker " + i, () -> body.accept(i)))
                .toList();
    }

    @Test
    void manyRealThreadsShareATinyRing() {
        insertFromManyThreads(Environment.system(), 16, 200);
    }

    @Test
    void manySeededInterleavingsShareATinyRing() {
        for (long seed = 0; seed < 20L * Integer.getInteger("miniwal.effort", 1); seed++) {
            insertFromManyThreads(Environment.seeded(seed), 4, 25);
        }
    }

    private static void insertFromManyThreads(Environment environment, int threads, int recordsEach) {
        TestLog log = new TestLog(environment, 4);
        Map<Long, byte[]> inserted = new ConcurrentHashMap<>();
        startAll(environment.scheduler(), threads, thread -> {
                    RecordAssembler records = log.log.newAssembler();
                    Random random = new Random(thread);
                    for (int i = 0; i < recordsEach; i++) {
                        byte[] data = noise(random.nextLong(), random.nextInt(random.nextInt(8) == 0 ? 100_000 : 300));
                        long end = records.begin(200, 0, 0).data(data).insert();
                        if (random.nextInt(100) == 0) {
                            log.log.switchSegment();
                        } else if (random.nextBoolean()) {
                            log.log.flush(end);
                            assertThat(log.log.flushedLsn()).isGreaterThanOrEqualTo(end);
                        }
                        inserted.put(end, data);
                    }
                })
                .forEach(environment.scheduler()::join);

        assertThat(log.flushAndRead())
                .filteredOn(record -> record.resourceManager() == 200)
                .hasSize(threads * recordsEach)
                .allMatch(record -> Arrays.equals(
                        bytesOf(record.data()), inserted.get(record.end().value())));
    }

    @Test
    void oneSyncServesAllWhoWaitAndEachIsWokenOnce() {
        Environment seeded = Environment.seeded(1);
        Map<String, Integer> wakeups = new TreeMap<>();
        Scheduler counting = (Scheduler) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Scheduler.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("unpark")
                            && arguments[0] instanceof Thread thread
                            && thread.getName().startsWith("worker")) {
                        wakeups.merge(thread.getName(), 1, Integer::sum);
                    }
                    return method.invoke(seeded.scheduler(), arguments);
                });
        TestLog log = new TestLog(new Environment(counting, seeded.clock(), seeded.random()), 8);
        InjectionPoints points = log.host.instruments().injectionPoints();
        points.attach(InjectionPoint.FLUSH_BEFORE_SYNC, InjectionPoint.Action.WAIT);
        Thread leader = counting.start("leader", () -> log.log.flush(log.append(new byte[10])));
        points.awaitWaiter(InjectionPoint.FLUSH_BEFORE_SYNC);

        List<Thread> followers = startAll(
                counting,
                20,
                i -> log.log.flush(log.log
                        .newAssembler()
                        .begin(200, 0, 0)
                        .data(new byte[10])
                        .insert()));
        counting.sleep(TimeUnit.SECONDS.toNanos(1));
        points.detachAll();
        counting.join(leader);
        followers.forEach(counting::join);

        assertThat(log.log.flushedLsn()).isEqualTo(log.log.reservedLsn());
        assertThat(log.host.instruments().total(Counter.SYNCS)).isEqualTo(2);
        assertThat(wakeups.values()).hasSize(20).containsOnly(1);
    }

    @Test
    void aFlushWaitsForAnEarlierRecordThatIsStillBeingCopied() {
        Environment environment = Environment.seeded(1);
        Scheduler scheduler = environment.scheduler();
        TestLog log = new TestLog(environment, 8);
        InjectionPoints points = log.host.instruments().injectionPoints();
        points.attach(InjectionPoint.INSERT_BEFORE_COPY, InjectionPoint.Action.WAIT);
        Thread slow = scheduler.start("slow", () -> log.append(new byte[10]));
        points.awaitWaiter(InjectionPoint.INSERT_BEFORE_COPY);

        Thread flusher = scheduler.start("flusher", () -> log.log.flush(log.log.reservedLsn()));
        scheduler.sleep(TimeUnit.SECONDS.toNanos(1));
        assertThat(log.log.writtenLsn()).isEqualTo(TestLog.SEGMENT);

        points.detachAll();
        List.of(slow, flusher).forEach(scheduler::join);
        assertThat(TestLog.readAll(log.reader())).hasSize(1);
    }

    @Test
    void aFailedSyncFailsEveryWaiterAndIsNeverRetried() {
        Environment environment = Environment.seeded(1);
        TestLog log = new TestLog(environment, 8);
        log.log.flush(log.append(new byte[10]));
        long end = log.append(new byte[10]);
        log.disk.inject(When.sync("0000*"), Fault.ioError());
        log.disk.startTrace();
        List<Throwable> failures = new ArrayList<>();

        startAll(environment.scheduler(), 5, i -> failures.add(catchThrowable(() -> log.log.flush(end))))
                .forEach(environment.scheduler()::join);

        assertThat(failures)
                .hasSize(5)
                .allSatisfy(failure -> assertThat(failure)
                        .isInstanceOf(EngineStoppedException.class)
                        .hasMessageContaining("could not sync \"/000000010000000000000001\""));
        assertThat(log.disk.trace())
                .filteredOn(operation -> operation.kind() == Operation.Kind.DATASYNC)
                .hasSize(1);
    }
}
