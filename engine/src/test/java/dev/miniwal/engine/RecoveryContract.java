package dev.miniwal.engine;

import static dev.miniwal.engine.Ledger.SEGMENT;
import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.spi.format.CommitPayload;
import dev.miniwal.wal.spi.format.RecordHeader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Recovery from kills, torn tails and damage. It runs unchanged on the real file system and on the simulated one. */
@Timeout(60)
abstract class RecoveryContract {
    private Path directory;
    private Ledger ledger;

    abstract Path root();

    @BeforeEach
    void open() {
        directory = root().resolve("data");
        ledger = new Ledger(directory, "wal_preallocate=off").open();
    }

    @AfterEach
    void abandon() {
        ledger.abandon();
    }

    private void overwrite(long lsn, byte[] bytes) throws IOException {
        try (FileChannel file = FileChannel.open(ledger.segment(lsn / SEGMENT), StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.wrap(bytes), lsn % SEGMENT);
        }
    }

    private void flipBit(long lsn) throws IOException {
        overwrite(lsn, new byte[] {(byte) (Files.readAllBytes(ledger.segment(lsn / SEGMENT))[(int) (lsn % SEGMENT)] ^ 4)
        });
    }

    private List<String> recordsFrom(Lsn start) {
        try (Stream<LogRecord> records = ledger.engine.read(start, ledger.engine.flushLsn())) {
            return records.map(LogRecord::typeName).toList();
        }
    }

    private DamagedLogException assertRefusedUntouched(long segment) throws IOException {
        Map<String, Integer> before = Ledger.fingerprint(directory);
        Throwable refusal = catchThrowable(ledger::open);
        assertThat(refusal)
                .isInstanceOf(DamagedLogException.class)
                .hasMessageContaining(ledger.segment(segment).toString());
        assertThatThrownBy(() -> DataDirectory.at(directory).verify(record -> {}))
                .hasMessage(refusal.getMessage());
        assertThat(DataDirectory.at(directory).previewSalvage(record -> {})).isPresent();
        assertThat(Ledger.fingerprint(directory)).isEqualTo(before);
        return (DamagedLogException) refusal;
    }

    private void assertSalvageLeaves(Long... transactions) {
        assertThat(DataDirectory.at(directory).salvage(record -> {})).isPresent();
        assertThat(DataDirectory.at(directory).salvage(record -> {})).isEmpty();
        assertThat(ledger.open().transactions()).containsExactly(transactions);
        ledger.commit();
        ledger.abandon();
        assertThat(ledger.open().transactions()).hasSize(transactions.length + 1);
    }

    @Test
    void aCleanStopNeedsNoReplay() {
        ledger.commit();
        ledger.engine.close();
        assertThat(DataDirectory.at(directory).verify(record -> {}).shutDown()).isTrue();
        List<LogRecord> redone = new ArrayList<>();
        ledger.listener = new WalListener() {
            @Override
            public void redone(LogRecord record) {
                redone.add(record);
            }
        };

        assertThat(ledger.open().transactions()).containsExactly(1L);
        assertThat(redone).isEmpty();
    }

    @Test
    void everyCommitSurvivesKillAfterKill() {
        for (int round = 0; round < 5; round++) {
            ledger.commit(round * 300_000);
            if (round % 2 == 0) {
                ledger.engine.checkpoint();
            }
            ledger.commit();
            ledger.abandon();
            ledger.open().checkContract();
        }
        assertThat(ledger.transactions()).hasSize(10);
    }

    @Test
    void aCrashBetweenTheSaveAndTheControlFileAppliesNothingTwice() {
        ledger.commit();
        Thread checkpoint = ledger.holdAt(InjectionPoint.CHECKPOINT_BEFORE_CONTROL, ledger.engine::checkpoint);
        ledger.commit();
        ledger.abandon();
        ledger.join(checkpoint);

        ledger.open().checkContract();
        assertThat(ledger.transactions()).containsExactly(1L, 2L);
    }

    @Test
    void transactionIdsAreNotReusedAfterACrash() {
        Transaction unfinished = ledger.engine.newTransaction();
        ledger.engine.flush(new Lsn(unfinished.emitMessage(true, "p", new byte[1])));
        ledger.abandon();

        assertThat(ledger.open().engine.newTransaction().id()).isGreaterThan(unfinished.id());
    }

    @Test
    void aTornLastCommitIsDroppedWhole() throws IOException {
        ledger.commit();
        Lsn end = ledger.commit();
        ledger.abandon();
        flipBit(end.value() - 20);

        assertThat(ledger.open().transactions()).containsExactly(1L);
    }

    @Test
    void anIntactCommitBeyondATearProvesNothingByItself() throws IOException {
        Lsn first = ledger.commit();
        ledger.commit(2000);
        ledger.abandon();
        overwrite(first.value() + 512, new byte[512]);

        assertThat(ledger.open().transactions()).containsExactly(1L);
    }

    @Test
    void aTornLongRecordKeepsItsHeadAndIsFollowedByAnOverwriteRecord() throws IOException {
        Lsn first = ledger.commit();
        ledger.commit(SEGMENT + 100_000);
        ledger.abandon();
        overwrite(2L * SEGMENT + 3 * PAGE_SIZE, new byte[512]);
        byte[] finished = Files.readAllBytes(ledger.segment(1));

        assertThat(ledger.set("wal_keep_size=10MB").open().transactions()).containsExactly(1L);
        assertThat(recordsFrom(first)).containsExactly("OVERWRITE_CONTRECORD", "CHECKPOINT_SHUTDOWN");
        assertThat(Files.readAllBytes(ledger.segment(1))).isEqualTo(finished);
    }

    @Test
    void aCommitInsideAMessageIsNoWitness() throws IOException {
        Lsn first = ledger.commit();
        byte[] forged = new byte[CommitPayload.COMMIT_RECORD_LENGTH];
        ByteBuffer.wrap(forged)
                .order(LITTLE_ENDIAN)
                .put(24, (byte) 255)
                .put(25, (byte) 16)
                .putLong(34, first.value() + 800);
        RecordHeader header = new RecordHeader(forged);
        header.initialize(forged.length, 9, 1, 0);
        CRC32C sum = new CRC32C();
        sum.update(forged, 24, 18);
        header.seal(first.value(), sum);
        byte[] content = new byte[3000];
        IntStream.range(0, 8).forEach(shift -> System.arraycopy(forged, 0, content, 2000 + shift * 49, forged.length));
        ledger.engine.flush(new Lsn(ledger.engine.newTransaction().emitMessage(false, "p", content)));
        ledger.abandon();
        flipBit(first.value() + 100);

        assertThat(ledger.open().transactions()).containsExactly(1L);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 9, 17, 21, 35})
    void aFlippedBitBelowAWitnessIsRefused(int offsetInRecord) throws IOException {
        Lsn first = ledger.commit();
        ledger.commit();
        ledger.commit();
        ledger.abandon();
        flipBit(first.value() + offsetInRecord);

        assertThat(assertRefusedUntouched(1).lsn()).isEqualTo(first);
        assertSalvageLeaves(1L);
    }

    @Test
    void aDamagedPageHeaderIsRefusedOnTheWordOfACommitOnThatPage() throws IOException {
        ledger.commit();
        ledger.commit(PAGE_SIZE);
        ledger.commit();
        ledger.abandon();
        flipBit(SEGMENT + PAGE_SIZE + 9);

        assertRefusedUntouched(1);
    }

    @Test
    void aWitnessCountsHoweverFarOnItLies() throws IOException {
        ledger.fillSegments(5);
        ledger.commit();
        ledger.abandon();
        for (long segment = 2; segment <= 5; segment++) {
            overwrite(segment * SEGMENT, new byte[SEGMENT]);
        }

        assertThat(assertRefusedUntouched(2)).hasMessageContaining("proves that the log was flushed up to 0/600000");
    }

    @Test
    void aMissingSegmentIsRefusedAndSalvageKeepsWhatItRemoves() throws IOException {
        ledger.fillSegments(4);
        ledger.abandon();
        Files.delete(ledger.segment(2));
        byte[] third = Files.readAllBytes(ledger.segment(3));

        assertThat(assertRefusedUntouched(2)).hasMessageContaining("the segment is missing");
        DataDirectory.Loss loss =
                DataDirectory.at(directory).previewSalvage(record -> {}).orElseThrow();
        assertThat(loss.lostCommits()).isEqualTo(2);
        assertThat(loss.segments()).containsExactly(Ledger.name(3), Ledger.name(4));
        assertSalvageLeaves(1L);
        assertThat(Files.readAllBytes(loss.keptIn().resolve(Ledger.name(3)))).isEqualTo(third);
        assertThat(ledger.engine.control().redo().value()).isGreaterThan(5L * SEGMENT);
    }

    @Test
    void aShortSegmentIsRefused() throws IOException {
        ledger.commit();
        ledger.commit(SEGMENT);
        ledger.commit();
        ledger.abandon();
        try (FileChannel file = FileChannel.open(ledger.segment(1), StandardOpenOption.WRITE)) {
            file.truncate(100_000);
        }

        assertThat(assertRefusedUntouched(1)).hasMessageContaining("too short");
        assertSalvageLeaves(1L);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aSegmentOfATwinDatabaseIsRefused(int segment) throws IOException {
        Ledger twin = new Ledger(root().resolve("twin")).open();
        for (Ledger each : List.of(ledger, twin)) {
            each.fillSegments(3);
            each.abandon();
        }
        Files.copy(twin.segment(segment), ledger.segment(segment), StandardCopyOption.REPLACE_EXISTING);

        assertThat(assertRefusedUntouched(segment)).hasMessageContaining("belongs to another database");
        assertSalvageLeaves(LongStream.range(1, segment).boxed().toArray(Long[]::new));
    }

    @Test
    void theControlFileIsAWitnessToItsCheckpoint() throws IOException {
        ledger.commit();
        ledger.engine.close();
        flipBit(DataDirectory.at(directory).control().checkpoint().value() + 30);

        assertThat(assertRefusedUntouched(1)).hasMessageContaining("the control file proves");
        assertSalvageLeaves(1L);
    }

    @Test
    void damageBeforeTheRedoPointDoesNotMatter() throws IOException {
        Lsn first = ledger.commit();
        ledger.engine.checkpoint();
        ledger.commit();
        ledger.abandon();
        flipBit(first.value() - 20);

        ledger.open().checkContract();
    }

    @Test
    void aSnapshotThatIsDamagedOrMissingIsRefused() throws IOException {
        ledger.commit();
        ledger.engine.close();
        Path snapshot = directory.resolve("miniwal.snapshot");

        Files.write(snapshot, new byte[] {1}, StandardOpenOption.APPEND);
        assertThatThrownBy(ledger::open).hasMessageContainingAll(snapshot.toString(), "is damaged");
        Files.delete(snapshot);
        assertThatThrownBy(ledger::open).hasMessageContainingAll(snapshot.toString(), "is missing");
    }

    @Test
    void onlyTheProgramThatWroteACrashedLogCanOpenIt() throws IOException {
        ledger.commit();
        ledger.abandon();
        Map<String, Integer> before = Ledger.fingerprint(directory);

        assertThatThrownBy(() -> Engine.builder(directory).open())
                .hasMessageContaining("belongs to the state \"record types\"");
        assertThatThrownBy(() ->
                        Engine.builder(directory).snapshot(out -> {}, in -> {}).open())
                .hasMessageContaining("has the type \"entry\", which is not registered");
        assertThat(Ledger.fingerprint(directory)).isEqualTo(before);

        ledger.open().engine.close();
        Engine.builder(directory).open().close();
        ledger.open().checkContract();
    }

    @Test
    void aSecondOpenerIsRefusedAndTheFirstCarriesOn() {
        assertThatThrownBy(() -> Engine.builder(directory.resolve("../data")).open())
                .hasMessageContaining("is in use by an engine in this process");
        assertThatThrownBy(() -> DataDirectory.at(directory).salvage(record -> {}))
                .hasMessageContaining("is in use");

        ledger.commit();
        assertThat(ledger.transactions()).containsExactly(1L);
    }

    @Test
    void aRunningDirectoryIsNeverCalledDamaged() {
        ledger.engine.close();
        ledger.set("max_wal_size=3MB", "min_wal_size=2MB").open();
        Thread writer = ledger.start(() -> IntStream.range(0, 400).forEach(i -> ledger.commit(i % 4 * 20_000)));

        do {
            assertThat(DataDirectory.at(directory).verify(record -> {}).shutDown())
                    .isFalse();
        } while (writer.isAlive());
        assertThat(ledger.transactions()).hasSize(400);
    }
}
