package dev.miniwal.testkit.junit.gallery;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

final class Threads {
    interface Work {
        void run(int thread) throws Exception;
    }

    private Threads() {}

    static void two(Work work) throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        try {
            List<Callable<Integer>> both = Stream.of(0, 1)
                    .<Callable<Integer>>map(thread -> () -> {
                        work.run(thread);
                        return thread;
                    })
                    .toList();
            for (Future<Integer> done : pool.invokeAll(both)) {
                assertThat(done).succeedsWithin(Duration.ZERO);
            }
        } finally {
            pool.shutdown();
        }
    }
}
