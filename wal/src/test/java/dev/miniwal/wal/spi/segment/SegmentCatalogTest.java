package dev.miniwal.wal.spi.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.wal.SegmentStatus.Origin;
import org.junit.jupiter.api.Test;

class SegmentCatalogTest {
    private final SegmentCatalog catalog = new SegmentCatalog(5);

    private void sync() {
        catalog.markDurable(catalog.unsyncedChange().orElseThrow());
    }

    @Test
    void aSyncDoesNotVouchForANameInstalledAfterItBegan() {
        catalog.add(5, Origin.FOUND);
        catalog.add(7, Origin.ZERO_FILLED);
        long began = catalog.unsyncedChange().orElseThrow();
        catalog.add(6, Origin.RECYCLED);
        catalog.markDurable(began);

        assertThat(catalog.frontier()).isEqualTo(5);
        sync();
        assertThat(catalog.frontier()).isEqualTo(7);
    }

    @Test
    void theFirstMissingSegmentFollowsRemovalsAndTheWriter() {
        for (long segment : new long[] {4, 5, 6, 7, 9}) {
            catalog.add(segment, Origin.FOUND);
        }
        assertThat(catalog.firstMissing()).isEqualTo(8);

        catalog.remove(4);
        assertThat(catalog.firstMissing()).isEqualTo(8);
        catalog.remove(6);
        assertThat(catalog.firstMissing()).isEqualTo(6);
        catalog.enter(9);
        assertThat(catalog.firstMissing()).isEqualTo(10);
    }

    @Test
    void theFrontierStopsAtAGapUntilThatIsFilledAndSynced() {
        catalog.add(5, Origin.FOUND);
        catalog.add(7, Origin.FOUND);
        sync();
        assertThat(catalog.frontier()).isEqualTo(5);

        catalog.add(catalog.firstMissing(), Origin.SPARSE);
        assertThat(catalog.frontier()).isEqualTo(5);
        sync();
        assertThat(catalog.frontier()).isEqualTo(7);
    }

    @Test
    void aNameThatWasTrimmedAndMadeAgainIsNotDurable() {
        catalog.add(5, Origin.FOUND);
        catalog.add(6, Origin.FOUND);
        sync();
        catalog.remove(6);
        catalog.add(6, Origin.SPARSE);

        assertThat(catalog.frontier()).isEqualTo(5);
    }
}
