package dev.miniwal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.checkpointer.SlotException;
import dev.miniwal.checkpointer.SlotStatus;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.SegmentStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SlotTest extends OnSimDisk {
    private static List<LogRecord> drain(SlotReader reader) {
        return Stream.generate(() -> reader.poll(Duration.ZERO))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }

    private static List<String> types(List<LogRecord> records) {
        return records.stream().map(LogRecord::typeName).toList();
    }

    private void assertRefused(SlotException.Reason reason, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        SlotException.class,
                        refusal -> assertThat(refusal.reason()).isEqualTo(reason));
    }

    @Test
    void aStalledSlotGrowsTheLogIsNamedAndOnceAdvancedLetsItShrink() {
        open("min_wal_size=2MB", "max_wal_size=4MB").slots().create("stalled", true);
        ledger.fillSegments(10);
        ledger.cutPowerAndRecover(disk, Survival.NOTHING);
        Engine engine = ledger.engine;

        assertThat(engine.segments().list())
                .hasSize(11)
                .first()
                .extracting(SegmentStatus::keptBy)
                .isEqualTo("slot stalled");
        assertThat(engine.slots().list().get(0).state()).isEqualTo(SlotStatus.State.EXTENDED);

        assertThat(engine.slots().advance("stalled", new Lsn(-1))).isEqualTo(engine.flushLsn());
        engine.checkpoint();
        assertThat(files()).hasSizeLessThanOrEqualTo(4);
    }

    @Test
    void aSlotPastItsLimitIsLostDurablyAndItsReaderIsTold() {
        Engine engine = open("max_slot_wal_keep_size=2MB");
        engine.slots().create("slow", false);
        SlotReader reader = engine.slots().follow("slow");
        ledger.fillSegments(2);
        engine.checkpoint();
        assertThat(engine.slots().list().get(0).safeBytes().orElseThrow())
                .isEqualTo(4L * Ledger.SEGMENT - engine.writeLsn().value());

        ledger.fillSegments(1);
        assertThat(engine.slots().list().get(0).state()).isEqualTo(SlotStatus.State.UNRESERVED);
        engine.checkpoint();

        assertThatThrownBy(() -> reader.poll(Duration.ZERO))
                .hasMessageStartingWith("replication slot \"slow\" is lost: the log from 0/100028 on");
        assertThat(files()).doesNotContain("1");
        ledger.cutPowerAndRecover(disk, Survival.NOTHING);
        assertRefused(SlotException.Reason.LOST, () -> ledger.engine.slots().follow("slow"));
        ledger.engine.slots().drop("slow");
        ledger.cutPowerAndRecover(disk, Survival.NOTHING);
        assertThat(ledger.engine.slots().list()).isEmpty();
    }

    @Test
    void aReaderSeesOnlyWhatIsFlushedAndResumesWhereItConfirmed() {
        Engine engine = open();
        engine.slots().create("feed", true);
        ledger.commit();
        try (SlotReader reader = engine.slots().follow("feed")) {
            assertThat(types(drain(reader))).containsExactly("CHECKPOINT_SHUTDOWN", "CHANGE", "CHANGE", "COMMIT");
            reader.confirm();

            engine.newTransaction().emitMessage(false, "written, and in part flushed", new byte[Ledger.SEGMENT + 500]);
            assertThat(drain(reader)).isEmpty();
            ledger.commit();
            assertThat(types(drain(reader))).containsExactly("MESSAGE", "CHANGE", "CHANGE", "COMMIT");
        }

        ledger.cutPowerAndRecover(disk, Survival.NOTHING);
        assertThat(types(drain(ledger.engine.slots().follow("feed"))))
                .containsExactly("MESSAGE", "CHANGE", "CHANGE", "COMMIT", "CHECKPOINT_SHUTDOWN");
    }

    @Test
    void aSlotMayStandAnywhereEvenInTheZerosAfterASwitch() {
        Engine engine = open();
        engine.slots().create("feed", true);
        ledger.commit(20_000);
        ledger.fillSegments(1);
        ledger.commit();
        List<LogRecord> all =
                engine.read(new Lsn(Ledger.SEGMENT), engine.flushLsn()).toList();

        for (long lsn = Ledger.SEGMENT + 40;
                lsn < engine.flushLsn().value();
                lsn += lsn % Ledger.SEGMENT < 30_000 ? 1001 : 200_000) {
            Lsn position = engine.slots().advance("feed", new Lsn(lsn));
            try (SlotReader reader = engine.slots().follow("feed")) {
                assertThat(drain(reader))
                        .extracting(LogRecord::start)
                        .isEqualTo(all.stream()
                                .map(LogRecord::start)
                                .filter(start -> start.compareTo(position) >= 0)
                                .toList());
            }
        }
    }

    @Test
    void aReaderKeepsUpWithCommittersThroughRecycling() {
        Engine engine = open("min_wal_size=2MB", "max_wal_size=3MB");
        engine.slots().create("feed", true);
        List<Thread> committers = Stream.generate(() ->
                        ledger.start(() -> IntStream.range(0, 60).forEach(i -> ledger.commit(i * 1500))))
                .limit(3)
                .toList();
        int commits = 0;
        try (SlotReader reader = engine.slots().follow("feed")) {
            for (Optional<LogRecord> next; (next = reader.poll(Duration.ofSeconds(5))).isPresent(); reader.confirm()) {
                commits += next.get().typeName().equals("COMMIT") ? 1 : 0;
            }
        }
        committers.forEach(ledger::join);

        assertThat(commits).isEqualTo(180);
        assertThat(ledger.count(Counter.SEGMENTS_RECYCLED)).isPositive();
    }

    @Test
    void wrongCallsAreRefused() {
        Slots slots = open("max_replication_slots=2").slots();
        slots.create("unused", false);
        for (String name : List.of("", "../escape", "a/b", "Upper", "a.tmp", "x".repeat(64))) {
            assertRefused(SlotException.Reason.BAD_NAME, () -> slots.create(name, true));
        }
        assertRefused(SlotException.Reason.MISSING, () -> slots.drop("../miniwal.control"));
        assertRefused(SlotException.Reason.EXISTS, () -> slots.create("unused", true));
        assertRefused(SlotException.Reason.UNUSED, () -> slots.advance("unused", ledger.commit()));
        slots.create("busy", true);
        assertRefused(SlotException.Reason.TOO_MANY, () -> slots.create("third", true));
        assertRefused(SlotException.Reason.BACKWARDS, () -> slots.advance("busy", new Lsn(5)));
        slots.follow("busy");
        assertRefused(SlotException.Reason.IN_USE, () -> slots.follow("busy"));
        assertRefused(SlotException.Reason.IN_USE, () -> slots.drop("busy"));
    }

    /** The boundary is the one that PostgreSQL 18 shows for the same steps. */
    @Test
    void aSlotIsExtendedFromTwoSegmentsBeyondMaxWalSize() {
        Engine engine = open("min_wal_size=2MB", "max_wal_size=4MB");
        engine.slots().create("s", true);
        ledger.fillSegments(5);
        ledger.commit();
        assertThat(engine.slots().list().get(0).state()).isEqualTo(SlotStatus.State.RESERVED);

        ledger.fillSegments(1);
        ledger.commit();
        assertThat(engine.slots().list().get(0).state()).isEqualTo(SlotStatus.State.EXTENDED);
    }
}
