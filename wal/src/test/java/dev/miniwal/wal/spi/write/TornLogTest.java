package dev.miniwal.wal.spi.write;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;
import static dev.miniwal.wal.spi.write.TestLog.SEGMENT;
import static dev.miniwal.wal.spi.write.TestLog.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.read.LogReader;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TornLogTest {
    private final TestLog log = new TestLog();

    private List<LogRecord> writeShortLog() {
        for (int length : new int[] {1, 300, 7700, 40, 600, 3}) {
            byte[] data = noise(length, length);
            data[length - 1] = 1;
            log.append(data);
        }
        return log.flushAndRead();
    }

    private static long lastByteOf(LogRecord record) {
        return record.end().value() - (LogLayout.padded(record.totalLength()) - record.totalLength()) - 1;
    }

    @Test
    void aLogCutAtAnyByteGivesTheRecordsBeforeTheCut() {
        List<LogRecord> whole = writeShortLog();
        assertThat(whole.get(5).end().value()).isGreaterThan(SEGMENT + PAGE_SIZE);

        for (long lsn = whole.get(5).end().value(); lsn >= SEGMENT; lsn--) {
            long cut = lsn;
            log.overwrite(cut, new byte[1]);

            assertThat(TestLog.readAll(log.reader()))
                    .as("cut at %s", Lsn.format(cut))
                    .hasSize((int) whole.stream()
                            .filter(record -> lastByteOf(record) < cut)
                            .count());
        }
    }

    @Property(tries = 300, seed = "2")
    void aFlippedBitEndsTheLogBeforeItsRecord(
            @ForAll @IntRange(max = 5) int index, @ForAll @IntRange(max = 1_000_000) int place) throws IOException {
        TornLogTest fresh = new TornLogTest();
        LogRecord victim = fresh.writeShortLog().get(index);
        long lsn = victim.start().value()
                + place
                        / 8
                        % Math.min(
                                victim.totalLength(),
                                LogLayout.roomOnPage(victim.start().value()));
        fresh.log.disk.flipBit(fresh.log.file(1), lsn - SEGMENT, place % 8);

        assertThat(TestLog.readAll(fresh.log.reader())).hasSize(index);
    }

    @Test
    void aLengthOfGarbageCausesNoLargeAllocation() {
        long start = writeShortLog().get(1).start().value();
        log.overwrite(start, new byte[] {0, 0, 0, 0x30});
        LogReader reader = log.reader();

        assertThat(TestLog.allocatedBy(() -> assertThat(TestLog.readAll(reader)).hasSize(1)))
                .isLessThan(8 << 20);
        assertThat(reader.end().reason()).startsWith("the record at 0/100048 lacks 805298248 bytes");
    }

    @Test
    void aRecycledSegmentsOldContentIsNotRead() throws IOException {
        log.append(new byte[100]);
        log.log.switchSegment();
        Files.copy(log.file(1), log.file(2));
        LogReader reader = log.reader();

        assertThat(TestLog.readAll(reader)).hasSize(2);
        assertThat(reader.end().reason()).isEqualTo("the page at 0/200000 has address 0/100000, expected 0/200000");
    }

    @Test
    void aReaderAtTheEndSeesWhatIsFlushedLater() {
        log.log.flush(log.append(new byte[100]));
        LogReader reader = log.reader();
        assertThat(TestLog.readAll(reader)).hasSize(1);

        long end = log.append(new byte[20_000]);
        log.log.flush(end);

        assertThat(reader.next().end().value()).isEqualTo(end);
    }
}
