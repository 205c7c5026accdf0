package dev.miniwal.wal.spi.write;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;
import static dev.miniwal.wal.spi.write.TestLog.SEGMENT;
import static dev.miniwal.wal.spi.write.TestLog.bytesOf;
import static dev.miniwal.wal.spi.write.TestLog.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.wal.BlockReference;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.RecordTooLargeException;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.spi.format.CheckpointPayload;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.read.LogReader;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
    private final TestLog log = new TestLog();

    @Property(tries = 40, seed = "1")
    void recordsOfAnyLengthComeBackLinkedAndWhole(
            @ForAll @Size(min = 1, max = 60) List<@IntRange(min = 0, max = 70_000) Integer> lengths) {
        TestLog fresh = new TestLog();
        List<Long> ends = lengths.stream()
                .map(length -> fresh.append(noise(length, length)))
                .toList();

        List<LogRecord> records = fresh.flushAndRead();

        assertThat(records).extracting(record -> record.end().value()).isEqualTo(ends);
        for (int i = 0; i < records.size(); i++) {
            assertThat(bytesOf(records.get(i).data())).isEqualTo(noise(lengths.get(i), lengths.get(i)));
            assertThat(records.get(i).previous())
                    .isEqualTo(i == 0 ? new Lsn(0) : records.get(i - 1).start());
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {SEGMENT + PAGE_SIZE, 2 * SEGMENT})
    void aRecordMayStartAndEndAnywhereNearABoundary(long boundary) {
        for (int room = 0; room <= 48; room += 8) {
            for (int length : new int[] {0, 1, 6, 7, 14, 22, 23, 255, 256, PAGE_SIZE - 53, PAGE_SIZE}) {
                TestLog fresh = new TestLog();
                fresh.fillTo(boundary - room);
                fresh.append(noise(room, length));
                fresh.append(noise(1, 10));

                assertThat(fresh.flushAndRead().subList(1, 3))
                        .as("%d bytes with room for %d", length, room)
                        .extracting(record -> bytesOf(record.data()))
                        .containsExactly(noise(room, length), noise(1, 10));
            }
        }
    }

    @Test
    void aRecordMayBeLargerThanTheRingAndASegment() {
        byte[] data = noise(1, 3 * SEGMENT + 5);
        log.append(data);

        assertThat(bytesOf(log.flushAndRead().get(0).data())).isEqualTo(data);
        assertThat(log.host.instruments().total(Counter.BUFFERS_FULL)).isPositive();
    }

    @Test
    void aRecordPastTheLimitIsRefusedBeforeAnythingIsReserved() {
        byte[] megabyte = new byte[1 << 20];
        RecordAssembler record = log.record();
        IntStream.range(0, 128).forEach(i -> record.data(megabyte));

        assertThatThrownBy(record::insert).isInstanceOf(RecordTooLargeException.class);
        assertThat(log.log.reservedLsn()).isEqualTo(SEGMENT);
        log.append(new byte[1]);
        assertThat(log.flushAndRead()).hasSize(1);
    }

    @Test
    void insertWriteAndFlushAreThreePositions() {
        long first = log.append(new byte[100]);
        log.log.flush(first);
        long second = log.append(new byte[100]);
        log.log.write(second);
        long third = log.append(new byte[100]);

        assertThat(List.of(log.log.flushedLsn(), log.log.writtenLsn(), log.log.reservedLsn()))
                .containsExactly(first, second, third);
        assertThat(TestLog.readAll(log.reader())).hasSize(2);
        log.disk.cutPower(Survival.NOTHING);
        assertThat(TestLog.readAll(log.reader())).hasSize(1);
    }

    @Test
    void aSwitchClaimsTheRestOfItsSegmentAndAnUntouchedOneNeedsNone() throws IOException {
        log.append(new byte[100]);
        long switchEnd = log.log.switchSegment();

        assertThat(log.log.flushedLsn()).isEqualTo(2L * SEGMENT);
        assertThat(log.log.switchSegment()).isEqualTo(2L * SEGMENT);
        assertThat(Arrays.copyOfRange(Files.readAllBytes(log.file(1)), (int) (switchEnd - SEGMENT), SEGMENT))
                .containsOnly(0);
        log.append(new byte[100]);
        assertThat(log.flushAndRead())
                .extracting(record -> record.start().toString())
                .containsExactly("0/100028", "0/1000A8", "0/200028");
    }

    @Test
    void aSwitchThatStraddlesABoundaryUsesUpTheNextSegment() {
        log.fillTo(2L * SEGMENT - 8);
        log.log.switchSegment();
        log.append(new byte[1]);

        assertThat(log.flushAndRead().get(2).start()).hasToString("0/300028");
    }

    @Test
    void aPageGetsAnImageOnItsFirstChangeAfterTheRedoPoint() {
        byte[] page = noise(1, PAGE_SIZE);
        Arrays.fill(page, 100, 5000, (byte) 0);
        byte[] change = {1, 2, 3};
        long first = log.record()
                .page(9, 4, page, 0)
                .hole(100, 4900)
                .pageData(change, 0, 3)
                .insert();
        long second =
                log.record().page(9, 4, page, first).pageData(change, 0, 3).insert();
        log.records
                .begin(RecordKind.CHECKPOINT_REDO, 0)
                .data(CheckpointPayload.encodeRedoMark(1))
                .insert();
        log.record()
                .page(9, 4, page, second)
                .page(9, 5, page, 0)
                .initializesPage()
                .pageData(change, 1, 2)
                .insert();
        log.fullPageWrites = false;
        log.record().page(9, 6, page, 0).page(10, 7, page, 0).forceImage().insert();

        List<BlockReference> blocks = log.flushAndRead().stream()
                .flatMap(record -> record.blocks().stream())
                .toList();

        assertThat(blocks)
                .extracting(block -> block.relation() + "/" + block.blockNumber() + " image " + block.imageLength()
                        + " data " + block.data().remaining())
                .containsExactly(
                        "9/4 image 3292 data 0",
                        "9/4 image 0 data 3",
                        "9/4 image 8192 data 0",
                        "9/5 image 0 data 2",
                        "9/6 image 0 data 0",
                        "10/7 image 8192 data 0");
        byte[] restored = noise(2, PAGE_SIZE);
        blocks.get(0).restoreImage(restored);
        assertThat(restored).isEqualTo(page);
    }

    @Test
    void readingCanBeginAtAnyPosition() {
        for (int length : new int[] {10, 30_000, 10, 8100, 10}) {
            log.append(new byte[length]);
        }
        List<LogRecord> all = log.flushAndRead();

        for (long lsn = SEGMENT; lsn <= all.get(4).start().value(); lsn += 52) {
            long from = lsn;
            LogReader reader = log.reader();
            reader.seekFirstRecordFrom(from);
            assertThat(TestLog.readAll(reader))
                    .extracting(LogRecord::start)
                    .isEqualTo(all.stream()
                            .map(LogRecord::start)
                            .filter(start -> start.value() >= from)
                            .toList());
        }
    }

    @Test
    void insertingAllocatesNothing() {
        TestLog roomy = new TestLog(Environment.system(), 512);
        byte[] page = new byte[PAGE_SIZE];
        Runnable inserts = () -> {
            for (int i = 0; i < 5000; i++) {
                roomy.record()
                        .page(1, i, page, i % 100 == 0 ? 0 : Long.MAX_VALUE)
                        .pageData(page, 0, 20)
                        .data(page, 0, 128)
                        .insert();
            }
        };
        inserts.run();

        // Less than a byte a record, where the smallest object has sixteen. The compiler's own work is counted too.
        assertThat(TestLog.allocatedBy(inserts)).isLessThan(5000);
    }
}
