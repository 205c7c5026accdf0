package dev.miniwal.testkit.junit.gallery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Simulated;
import org.junit.jupiter.api.Disabled;

/** A catch block cannot give the money back once the power is gone. */
@Disabled("run by GalleryTest")
@Simulated(sql = "create table orders (id int)")
class Refund {
    private int charged;

    @CrashTest(check = "nobodyIsChargedWithoutAnOrder")
    void buggy(Database db) {
        charged++;
        try {
            db.connect().execute("insert into orders values (1)");
        } catch (RuntimeException e) {
            charged--;
            throw e;
        }
    }

    @CrashTest(check = "nobodyIsChargedWithoutAnOrder")
    void mended(Database db) {
        db.connect().execute("insert into orders values (1)");
        charged++;
    }

    void nobodyIsChargedWithoutAnOrder(Database db) {
        assertThat(db.connect().query("select id from orders")).hasSizeGreaterThanOrEqualTo(charged);
    }
}
