package dev.miniwal.testkit.junit.gallery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Promises;
import dev.miniwal.testkit.junit.Simulated;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Disabled;

/** Two threads read a counter, and each writes back what it read plus one. */
@Disabled("run by GalleryTest")
@Simulated(sql = "create table hits (n int); insert into hits values (0)")
class LostUpdate {
    @CrashTest(check = "everyHitCounts")
    void buggy(Database db, Promises<Integer> promises) throws InterruptedException {
        Phaser bothHaveRead = new Phaser(2);
        Threads.two(hit -> promises.make(hit, () -> {
            int read = hits(db);
            bothHaveRead.arriveAndAwaitAdvance();
            db.connect().execute("update hits set n = $1", read + 1);
        }));
    }

    @CrashTest(check = "everyHitCounts")
    void mended(Database db, Promises<Integer> promises) throws InterruptedException {
        Threads.two(hit -> promises.make(hit, () -> db.connect().execute("update hits set n = n + 1")));
    }

    void everyHitCounts(Database db, Promises<Integer> promises) {
        assertThat(hits(db))
                .isBetween(promises.made().size(), promises.attempted().size());
    }

    private static int hits(Database db) {
        return db.connect().query("select n from hits").get(0).getInt(0);
    }
}
