package dev.miniwal.storage.spi;

import static dev.miniwal.storage.spi.Client.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.simdisk.model.Survival;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Nobody asks for a vacuum here, unless the test's name says so. */
class PruningTest extends WithTable {
    private static final String ROW = "x".repeat(200);

    @AfterEach
    void everyPageIsInUseOrFree() {
        site.close();
        assertThat(site.check().damage()).isEmpty();
    }

    private void assertStopsGrowing(int rounds, IntConsumer round) {
        IntStream.range(0, rounds).forEach(round);
        long size = ann.size();
        IntStream.range(rounds, 3 * rounds).forEach(round);
        assertThat(ann.size()).isEqualTo(size);
    }

    @Test
    void updatesReuseTheirPages() {
        ann.fill(0, 100, ROW).commit();

        assertStopsGrowing(1000, i -> ann.set(key(i % 100), ROW).commit());
    }

    @Test
    void aQueueReusesThePagesThatItLeavesBehind() {
        ann.fill(0, 200, ROW).commit();

        assertStopsGrowing(
                1000, i -> ann.insert(key(200 + i), ROW).delete(key(i)).commit());
    }

    @Test
    void abortedRowsAndLongValuesAreReused() {
        ann.insert("long", "").commit();

        assertStopsGrowing(
                10,
                i -> ann.fill(100 * i, 100 * i + 100, ROW)
                        .abort()
                        .set("long", ROW.repeat(200))
                        .commit());
    }

    @Test
    void whatAReaderHeldUpIsPrunedAfterIt() {
        long size = ann.fill(0, 1000, ROW).commit().size();
        bob.session.snapshot();
        IntStream.range(0, 1000).forEach(i -> ann.delete(key(i)));
        ann.commit();
        bob.abort();

        ann.insert(key(1000), ROW).commit().fill(1001, 1990, ROW);

        assertThat(ann.size()).isEqualTo(size);
    }

    @Test
    void vacuumFreesWhatACrashLeft() {
        long size = ann.fill(0, 1000, ROW).size();
        site.engine().checkpoint();
        site.cutPowerAndRecover(Survival.NOTHING);
        reconnect();

        ann.table().vacuum();

        assertThat(ann.fill(1000, 2000, ROW).size()).isEqualTo(size);
    }

    @Test
    void ascendingKeysLeavePagesNearlyFull() {
        int cellAndSlot = 2 + 6 + 8 + 26 + ROW.length() + 4;

        assertThat(ann.fill(0, 3000, ROW).size()).isLessThan((long) (3000 * cellAndSlot / 0.85));
    }

    @Test
    void aDeepTreeAgreesWithAMapAsItGrowsAndShrinks() {
        Random random = new Random(1);
        Map<String, String> committed = new TreeMap<>();
        for (int round = 0; round < 40 * Site.EFFORT; round++) {
            Map<String, String> model = new TreeMap<>(committed);
            boolean growing = round % 20 < 10;
            for (int step = 0; step < 100; step++) {
                int number = random.nextInt(200);
                String key = key(number) + "k".repeat(number % 3 * 990);
                String value = Integer.toString(step).repeat(random.nextInt(random.nextInt(8) == 0 ? 6000 : 200));
                assertThat(ann.get(key)).isEqualTo(model.get(key));
                if (!growing) {
                    ann.delete(key);
                    model.remove(key);
                } else if (model.put(key, value) == null) {
                    ann.insert(key, value);
                } else {
                    ann.set(key, value);
                }
            }
            if (random.nextInt(5) > 0) {
                ann.commit();
                committed = model;
            }
            assertThat(ann.abort().rows()).containsExactlyEntriesOf(committed);
        }
    }
}
