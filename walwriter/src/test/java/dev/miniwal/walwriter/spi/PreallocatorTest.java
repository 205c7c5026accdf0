package dev.miniwal.walwriter.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.When;
import java.time.Duration;
import java.util.List;
import org.agrona.concurrent.AgentInvoker;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class PreallocatorTest {
    private final BareLog bare = new BareLog();
    private Preallocator.Options options = new Preallocator.Options(true, 4L * BareLog.SEGMENT);
    private final Preallocator preallocator =
            new Preallocator(bare.host.scheduler(), bare.host.fuse(), bare.log, () -> options);

    /** Writes so much log over so much time, and then steps the agent until it has nothing to do. */
    private List<Long> segmentsAfter(int bytes, Duration time) {
        bare.log.observeWith(preallocator);
        bare.log.flush(bare.append(bytes));
        bare.pass(time);
        AgentInvoker rounds = new AgentInvoker(Assertions::fail, null, preallocator);
        rounds.start();
        while (rounds.invoke() > 0) {
            assertThat(bare.segments()).hasSizeLessThan(10);
        }
        return bare.segments();
    }

    @Test
    void aTinyLogNeverPaysForASecondSegment() {
        assertThat(segmentsAfter(200_000, Duration.ZERO)).containsExactly(1L);
    }

    @Test
    void aSlowLogGetsItsNextSegmentOnceAQuarterIsFull() {
        assertThat(segmentsAfter(300_000, Duration.ofMinutes(1))).containsExactly(1L, 2L);
        assertThat(bare.log.supply().directory().frontier().segment()).isEqualTo(2);
    }

    @Test
    void aFastLogGetsMoreUpToMaxWalSize() {
        assertThat(segmentsAfter(3_000_000, Duration.ZERO)).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void itCanBeTurnedOff() {
        options = new Preallocator.Options(false, 4L * BareLog.SEGMENT);

        assertThat(segmentsAfter(900_000, Duration.ZERO)).containsExactly(1L);
    }

    @Test
    void aDiskErrorCostsOnlyTheSegment() {
        bare.log.flush(bare.append(10));
        bare.disk.inject(When.create("xlogtemp.*").onwards(), Fault.ioError());

        assertThat(segmentsAfter(300_000, Duration.ZERO)).containsExactly(1L);
        assertThat(bare.host.fuse().isBlown()).isFalse();
    }
}
