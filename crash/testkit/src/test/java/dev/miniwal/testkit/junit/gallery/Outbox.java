package dev.miniwal.testkit.junit.gallery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Promises;
import dev.miniwal.testkit.junit.Simulated;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Disabled;

/** A commit and a message to a broker are two steps, unless the message is committed too. */
@Disabled("run by GalleryTest")
@Simulated(sql = "create table orders (id int); create table outbox (id int)")
class Outbox {
    private final List<Integer> broker = new ArrayList<>();

    @CrashTest(check = "everyOrderGetsPublished")
    void buggy(Database db, Promises<Integer> promises) {
        promises.make(1, () -> db.connect().execute("insert into orders values (1)"));
        promises.effect("publish 1", () -> broker.add(1));
    }

    @CrashTest(check = "everyOrderGetsPublished")
    void mended(Database db, Promises<Integer> promises) {
        promises.make(1, () -> db.connect().execute("insert into orders values (1); insert into outbox values (1)"));
        promises.effect("publish 1", () -> broker.add(1));
    }

    void everyOrderGetsPublished(Database db, Promises<Integer> promises) {
        List<Integer> published = new ArrayList<>(broker);
        db.connect().query("select id from outbox").forEach(row -> published.add(row.getInt(0)));
        assertThat(published).containsAll(promises.made());
    }
}
