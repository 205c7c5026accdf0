package dev.miniwal.storage.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.storage.spi.error.StorageException;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.InjectionPoint;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LockTest extends WithTable {
    @BeforeEach
    void addRows() {
        ann.insert("a", "1").insert("b", "1").insert("c", "1").commit();
    }

    private static void assertFails(String sqlState, ThrowingCallable work) {
        assertThatThrownBy(work)
                .isInstanceOfSatisfying(
                        StorageException.class, e -> assertThat(e.sqlState()).isEqualTo(sqlState));
    }

    @Test
    void writersOfOneRowTakeTurnsAndEachSeesTheLast() {
        ann.set("a", "ann");
        var second = site.meanwhile(() -> bob.update("a", old -> old + " bob"));
        var third = site.meanwhile(() -> cyd.update("a", old -> old + " cyd"));
        assertThat(site.connect().get("a")).isEqualTo("1");

        ann.commit();
        assertThat(second.result()).isEqualTo("ann");
        assertThat(third.isWaiting()).isTrue();
        bob.commit();

        assertThat(third.result()).isEqualTo("ann bob");
    }

    @Test
    void aWaiterGetsTheOldRowIfTheHolderAborts() {
        ann.delete("a");
        var waiter = site.meanwhile(() -> bob.lock("a"));

        assertThat(waiter.isWaiting()).isTrue();
        ann.abort();
        assertThat(waiter.result()).isEqualTo("1");
    }

    @Test
    void aRowThatWasDeletedIsGoneThoughItsKeyIsBack() {
        ann.set("a", "2").delete("a").insert("a", "another");
        var waiter = site.meanwhile(() -> bob.lock("a"));

        ann.commit();

        assertThat(waiter.result()).isNull();
    }

    @Test
    void aWaiterFollowsARowToItsNewKey() {
        ann.move("a", "x").set("x", "2").move("x", "y").insert("a", "another");
        var waiter = site.meanwhile(() -> bob.update("a", old -> old + " bob"));

        ann.commit();
        waiter.result();

        assertThat(bob.rows()).isEqualTo(Map.of("a", "another", "b", "1", "c", "1", "y", "2 bob"));
    }

    @Test
    void anInsertWaitsToLearnWhetherItsKeyIsTaken() {
        ann.insert("new", "ann").delete("a");
        var duplicate = site.meanwhile(() -> bob.tryInsert("new", "bob"));
        var vacated = site.meanwhile(() -> cyd.tryInsert("a", "cyd"));

        ann.commit();

        assertThat(duplicate.result()).isFalse();
        assertThat(vacated.result()).isTrue();
        var afterAbort = site.meanwhile(() -> bob.tryInsert("a", "bob"));
        assertThat(afterAbort.isWaiting()).isTrue();
        cyd.abort();
        assertThat(afterAbort.result()).isTrue();
    }

    @Test
    void aMereLockHoldsUpWritersButNotTheNewsOfADuplicate() {
        ann.lock("a");

        assertThat(bob.tryInsert("a", "2")).isFalse();
        assertThat(site.meanwhile(() -> bob.lock("a")).isWaiting()).isTrue();
    }

    @Test
    void whoeverClosesACycleFailsAndTheOthersGoOn() {
        ann.lock("a");
        bob.lock("b");
        cyd.lock("c");
        var annWaits = site.meanwhile(() -> ann.lock("b"));
        var bobWaits = site.meanwhile(() -> bob.lock("c"));

        assertFails("40P01", () -> cyd.lock("a"));

        cyd.abort();
        assertThat(bobWaits.result()).isEqualTo("1");
        bob.commit();
        assertThat(annWaits.result()).isEqualTo("1");
    }

    @Test
    void aCycleThroughTheLineForARowIsFoundToo() {
        ann.lock("a");
        cyd.lock("c");
        site.meanwhile(() -> bob.lock("a"));
        site.meanwhile(() -> cyd.lock("a"));

        assertFails("40P01", () -> ann.lock("c"));
    }

    @Test
    void twoReadersThatBothTruncateAreADeadlock() {
        ann.rows();
        bob.rows();
        var first = site.meanwhile(ann::truncate);

        assertFails("40P01", bob::truncate);

        bob.abort();
        assertThat(first.result().rows()).isEmpty();
    }

    @Test
    void aDropWaitsForReadersAndNewReadersWaitForIt() {
        ann.rows();
        var drop = site.meanwhile(bob::drop);
        var reader = site.meanwhile(cyd::table);
        assertThat(drop.isWaiting()).isTrue();
        assertThat(reader.isWaiting()).isTrue();

        ann.commit();
        drop.result().commit();

        assertThat(reader.result()).isNull();
    }

    @Test
    void aReaderOvertakesADropThatIsWaitingForIt() {
        cyd.on("other").create().insert("k", "1").commit().lock("k");
        ann.rows();
        site.meanwhile(bob::drop);
        var reader = site.meanwhile(() -> cyd.on("t").rows());

        site.meanwhile(() -> ann.on("other").lock("k"));

        assertThat(reader.result()).hasSize(3);
    }

    @Test
    void aWaitCanBeCancelledAndTheLineMovesOn() {
        ann.lock("a");
        var first = site.meanwhile(() -> bob.lock("a"));
        var second = site.meanwhile(() -> cyd.lock("a"));

        bob.cancel();

        assertFails("57014", first::result);
        ann.commit();
        assertThat(second.result()).isEqualTo("1");
    }

    @Test
    void anInterruptHarmsNobody() {
        ann.lock("a");
        var waiter = site.meanwhile(() -> {
            bob.set("a", "2").fill(0, 1000, "x".repeat(300)).commit();
            return Thread.interrupted();
        });

        waiter.interrupt();
        assertThat(waiter.isWaiting()).isTrue();
        ann.commit();

        assertThat(waiter.result()).isTrue();
        assertThat(cyd.rows()).hasSize(1003);
    }

    @Test
    void closingInTheMiddleOfAChangeIsStillACleanStop() {
        site.engine().injectionPoints().attach(InjectionPoint.INSERT_BEFORE_COPY, InjectionPoint.Action.WAIT);
        var writer = site.meanwhile(() -> bob.fill(0, 100_000, "never committed"));

        site.close();

        assertThatThrownBy(writer::result).isInstanceOf(EngineStoppedException.class);
        assertThat(site.check().log().shutDown()).isTrue();
        assertThat(site.open().connect().rows()).hasSize(3);
    }

    @Test
    void closingEndsEveryWait() {
        ann.lock("a");
        var waiter = site.meanwhile(() -> bob.lock("a"));

        site.close();

        assertThatThrownBy(waiter::result).isInstanceOf(EngineStoppedException.class);
        ann.abort();
    }
}
