package dev.miniwal.wal.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.miniwal.host.spi.Mutex;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SchedulerTest {
    private static String interleaving(long seed) {
        Scheduler scheduler = new SeededScheduler(seed);
        StringBuilder order = new StringBuilder();
        Stream.of("a", "b", "c")
                .map(name -> scheduler.start(
                        name,
                        () -> IntStream.range(0, 100).forEach(i -> {
                            order.append(name);
                            scheduler.switchPoint();
                        })))
                .toList()
                .forEach(scheduler::join);
        return order.toString();
    }

    @Test
    void theSeedAloneDecidesTheInterleaving() {
        assertThat(interleaving(1)).hasSize(300).isEqualTo(interleaving(1)).isNotEqualTo(interleaving(2));
    }

    @Test
    void virtualTimeJumpsToTheNextTimeout() {
        Scheduler scheduler = new SeededScheduler(1);
        scheduler.sleep(TimeUnit.HOURS.toNanos(3));

        assertThat(Duration.ofNanos(scheduler.nanoTime())).hasHours(3);
    }

    @Test
    void aDeadlockIsAnExceptionAndNotAHang() {
        Mutex mutex = new Mutex(new SeededScheduler(1));
        mutex.lock();

        assertThatThrownBy(mutex::lock).hasMessageContaining("waits for what never comes");
    }

    @Test
    void aThreadFromOutsideIsTurnedAway() {
        Scheduler scheduler = new SeededScheduler(1);

        assertThat(CompletableFuture.supplyAsync(() -> catchThrowable(scheduler::switchPoint))
                        .join())
                .hasMessageContaining("was not started by this scheduler");
    }

    @Test
    void aMutexExcludesInterruptedThreadsTooAndKeepsTheirFlag() {
        Scheduler scheduler = Scheduler.system();
        Mutex mutex = new Mutex(scheduler);
        int[] total = {0};
        AtomicInteger stillInterrupted = new AtomicInteger();
        IntStream.range(0, 8)
                .mapToObj(thread -> scheduler.start("adder", () -> {
                    if (thread < 2) {
                        Thread.currentThread().interrupt();
                    }
                    for (int i = 0; i < 20_000; i++) {
                        mutex.lock();
                        total[0]++;
                        mutex.unlock();
                    }
                    stillInterrupted.addAndGet(Thread.interrupted() ? 1 : 0);
                }))
                .toList()
                .forEach(scheduler::join);

        assertThat(total[0]).isEqualTo(160_000);
        assertThat(stillInterrupted).hasValue(2);
    }
}
