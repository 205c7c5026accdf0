package dev.miniwal.storage.spi;

import static dev.miniwal.storage.spi.Client.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.storage.spi.error.DamagedPageException;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LogRulesTest extends WithTable {
    private static final int T = Relations.FIRST_TABLE;
    private static final String ROW = "x".repeat(1000);

    private void restartWith(String... settings) {
        site.set(settings).restart();
        reconnect();
    }

    private String transcript(Runnable work) {
        return site.logOf(work).stream()
                .map(record -> DescribedRecord.of(record, Client::text))
                .filter(record -> record.resourceManager() > 128)
                .map(record -> record.description() + ":" + blocks(record) + "\n")
                .collect(Collectors.joining());
    }

    private static String blocks(LogRecord record) {
        return record.blocks().stream()
                .map(block -> " " + block.blockNumber()
                        + (block.hasImage() ? "(image)" : block.initializesPage() ? "(new)" : ""))
                .collect(Collectors.joining());
    }

    @Test
    void theFirstChangeAfterACheckpointLogsAnImage() {
        assertThat(transcript(() -> {
                    ann.insert("7", "a");
                    site.engine().checkpoint();
                    ann.set("7", "b").delete("7");
                }))
                .isEqualTo("""
                        insert into t, key 7: 1
                        lock a row of t, key 7: 1(image)
                        update t, key 7: 1
                        lock a row of t, key 7: 1
                        delete from t, key 7: 1
                        """);
    }

    @Test
    void aSplitIsOneRecord() {
        ann.fill(0, 7, ROW);

        assertThat(transcript(() -> ann.insert("7", ROW))).isEqualTo("""
                add a level to t: 0 2(new) 1(new)
                split a page of t: 2 0 3(new) 1
                insert into t, key 7: 3
                """);
    }

    /** Kills the engine while a checkpoint writes the table's one leaf, and leaves its first half new and the rest old. */
    private void tearTheLeaf() throws IOException {
        ann.fill(0, 3, ROW).commit();
        site.engine().checkpoint();
        byte[] old = Files.readAllBytes(site.file(T));
        ann.set(key(0), "new").commit();
        site.disk.inject(When.write("base/" + T).onceDone(), Fault.kill());
        assertThatThrownBy(site.engine()::checkpoint).isInstanceOf(EngineStoppedException.class);
        site.kill();
        site.disk.restart();
        byte[] torn = Files.readAllBytes(site.file(T));
        System.arraycopy(old, 8192 + 4096, torn, 8192 + 4096, 4096);
        Files.write(site.file(T), torn);
    }

    @Test
    void aTornPageIsRepairedFromItsImage() throws IOException {
        tearTheLeaf();

        assertThat(site.check().damage()).isEmpty();
        assertThat(site.open().connect().rows()).isEqualTo(Map.of(key(0), "new", key(1), ROW, key(2), ROW));
    }

    @Test
    void withoutImagesATornPageIsDetected() throws IOException {
        restartWith("full_page_writes=off");
        tearTheLeaf();

        String damage = "invalid page in block 1 of file \"/data/base/16384\": its checksum is wrong";
        assertThat(site.check().damage()).containsExactly(damage);
        assertThatThrownBy(site::open).isInstanceOf(DamagedPageException.class).hasMessage(damage);
    }

    @Test
    void withoutImagesRedoGoesByEachPagesLsn() {
        restartWith("full_page_writes=off");
        ann.fill(0, 300, ROW).commit();
        site.engine().checkpoint();
        for (int i = 0; i < 600; i++) {
            ann.update(key(i * 37 % 300), old -> old + "!");
        }
        ann.commit();

        for (int recovery = 0; recovery < 2; recovery++) {
            site.kill();
            site.disk.inject(When.sync("base/" + T), Fault.kill());
            assertThatThrownBy(site::open).isInstanceOf(EngineStoppedException.class);
            site.disk.restart();
        }

        assertThat(site.open().connect().rows().values()).hasSize(300).containsOnly(ROW + "!!");
    }

    @Test
    void aCheckpointIsPacedAndStopsNoWriter() {
        restartWith("shared_buffers=1MB", "checkpoint_timeout=30s", "checkpoint_completion_target=0.1");
        ann.fill(0, 300, ROW).commit();

        site.pass(Duration.ofSeconds(31));
        ann.set(key(0), "early").set(key(299), "late").commit();

        assertThat(site.engine().count(Counter.CHECKPOINTS_DONE)).isZero();
        site.pass(Duration.ofSeconds(5));
        assertThat(site.engine().count(Counter.CHECKPOINTS_DONE)).isOne();
        assertThat(Duration.ofNanos(site.engine().count(Counter.CHECKPOINT_WRITE_NANOS)))
                .isBetween(Duration.ofMillis(2800), Duration.ofMillis(3300));
        site.cutPowerAndRecover(Survival.NOTHING);
        assertThat(site.connect().rows())
                .hasSize(300)
                .containsEntry(key(0), "early")
                .containsEntry(key(299), "late");
    }

    @Test
    void aFailedWriteOfAPageStopsTheEngineAndLosesNothing() {
        ann.insert("a", "1").commit();
        site.disk.inject(When.write("base/*"), Fault.ioError());

        assertThatThrownBy(() -> ann.fill(0, 300, ROW))
                .isInstanceOf(EngineStoppedException.class)
                .hasMessageContaining("could not write to \"/data/base/");

        assertThatThrownBy(bob::rows).isInstanceOf(EngineStoppedException.class);
        site.cutPowerAndRecover(Survival.NOTHING);
        assertThat(site.connect().rows()).isEqualTo(Map.of("a", "1"));
    }

    @Test
    void aFailedReadFailsOnlyItsStatement() {
        ann.fill(0, 300, ROW).commit();
        site.disk.inject(When.read("base/*").nth(5), Fault.ioError());

        assertThatThrownBy(ann::rows).hasMessageStartingWith("could not read \"/data/base/16384\"");

        assertThat(ann.abort().rows()).hasSize(300);
    }

    @Test
    void walBeforeDataKeepsHalfATransactionOffTheDisk() {
        assertNeeded(Safeguard.WAL_BEFORE_DATA, "wal_writer_delay=10s", site -> {
            Client client = site.connect().fill(0, 300, ROW).commit();
            site.engine().checkpoint();
            client.set(key(0), "never committed").rows();

            // The page survives and its record does not, so the transaction's id is given out again, and commits.
            site.cutPowerAndRecover(Survival.EVERYTHING);
            site.connect().insert("another", "").commit();

            assertThat(site.connect().get(key(0))).isEqualTo(ROW);
        });
    }

    @Test
    void checkpointSyncKeepsWhatTheLogNoLongerHas() {
        assertNeeded(Safeguard.CHECKPOINT_SYNC, "", site -> {
            site.connect().insert("a", "1").commit();
            site.engine().checkpoint();

            site.cutPowerAndRecover(Survival.NOTHING);

            assertThat(site.connect().get("a")).isEqualTo("1");
        });
    }

    @Test
    void theCommitInterlockKeepsACommitThatStraddlesTheRedoPoint() {
        assertNeeded(Safeguard.COMMIT_INTERLOCK, "", site -> {
            site.engine().injectionPoints().attach(InjectionPoint.COMMIT_BEFORE_MARK, InjectionPoint.Action.WAIT);
            var commit = site.meanwhile(() -> site.connect().insert("a", "1").commit());
            var checkpoint = site.meanwhile(Executors.callable((Runnable) site.engine()::checkpoint));
            site.engine().injectionPoints().detachAll();
            commit.result();
            checkpoint.result();

            site.cutPowerAndRecover(Survival.NOTHING);

            assertThat(site.connect().get("a")).isEqualTo("1");
        });
    }

    @Test
    void syncBeforeReplayWritesAgainWhatAFailedSyncDropped() {
        assertNeeded(Safeguard.SYNC_BEFORE_REPLAY, "full_page_writes=off", site -> {
            site.connect().insert("a", "1").commit();
            site.disk.inject(When.sync("base/" + T), Fault.ioError());
            catchThrowable(site.engine()::checkpoint);
            site.kill();
            site.open();

            site.cutPowerAndRecover(Survival.NOTHING);

            assertThat(site.connect().get("a")).isEqualTo("1");
        });
    }

    /** The story must end well with the safeguard, and in loss or damage without it. */
    private static void assertNeeded(Safeguard safeguard, String setting, Consumer<Site> story) {
        for (boolean disabled : List.of(false, true)) {
            Site site = new Site(1, setting.isEmpty() ? "fsync=on" : setting).open();
            site.connect().create().commit();
            site.set("disable_safeguards=" + (disabled ? safeguard : "")).restart();

            Throwable outcome = catchThrowable(() -> story.accept(site));

            site.kill();
            if (disabled) {
                assertThat(outcome).isInstanceOfAny(AssertionError.class, WalException.class);
            } else {
                assertThat(outcome).doesNotThrowAnyException();
            }
        }
    }
}
