package dev.miniwal.tests.recorded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.database.Database;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.recorder.Recorder;
import dev.miniwal.recorder.Recording;
import dev.miniwal.tests.Miniwal;
import dev.miniwal.tests.kernel.guest.Tools;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.host.InjectionPoints;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteOptions;

/** Programs recorded in a child JVM and checked in Java. Each prints a line for each commit that it has made. */
class EmbeddedStoresTest {
    private static final int STATES = 30 * Miniwal.EFFORT;

    @TempDir
    Path folder;

    private Recording record(Path data, Class<?> main, String choice) throws Exception {
        Tools.find("strace");
        return Recorder.of(Files.createDirectories(data))
                .recordMain(folder.resolve("recording"), main, data.toString(), choice)
                .withStates(STATES);
    }

    static class Rocks {
        public static void main(String[] arguments) throws RocksDBException {
            try (Options options = new Options().setCreateIfMissing(true);
                    RocksDB store = RocksDB.open(options, arguments[0]);
                    WriteOptions write = new WriteOptions().setSync(Boolean.parseBoolean(arguments[1]));
                    FlushOptions flush = new FlushOptions()) {
                for (byte n = 0; n < 6; n++) {
                    store.put(write, new byte[] {n}, new byte[] {n});
                    System.out.println(n);
                    if (n == 2) {
                        store.flush(flush);
                    }
                }
            }
        }

        static void check(Path state, String output) throws RocksDBException {
            if (output.isEmpty()) {
                return; // Nothing has been promised, not even that the store exists.
            }
            try (Options options = new Options();
                    RocksDB store = RocksDB.openReadOnly(options, state.toString())) {
                for (byte n = 0; n < output.lines().count(); n++) {
                    assertThat(store.get(new byte[] {n})).as("key %d", n).containsExactly(n);
                }
            }
        }
    }

    private Recording rocks(boolean synced) throws Exception {
        return record(folder.resolve("data"), Rocks.class, Boolean.toString(synced));
    }

    @Test
    void rocksDbHoldsWithSyncedWrites() throws Exception {
        assertThat(rocks(true).verify(Rocks::check)).contains("held");
    }

    @Test
    void rocksDbLosesWithout() throws Exception {
        Recording recording = rocks(false);
        assertThatThrownBy(() -> recording.verify(Rocks::check))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(".log", "It needed a sync of", "[key ");
    }

    /** Commits into a recycled segment while the checkpoint that renamed it has yet to sync {@code pg_wal}. */
    static class Ledger {
        public static void main(String[] arguments) throws InterruptedException {
            try (Database database = Database.builder(Path.of(arguments[0]))
                            .set("wal_preallocate", "off")
                            .set("disable_safeguards", arguments[1])
                            .open();
                    Connection sql = database.connect()) {
                InjectionPoints points = database.engine().injectionPoints();
                commitAndSwitch(sql, 1);
                points.attach(InjectionPoint.RECYCLE_BEFORE_SYNC, InjectionPoint.Action.WAIT);
                Thread checkpoint = new Thread(database.engine()::checkpoint);
                checkpoint.start();
                points.awaitWaiter(InjectionPoint.RECYCLE_BEFORE_SYNC);
                commitAndSwitch(sql, 2);
                commit(sql, 3);
                points.detachAll();
                checkpoint.join();
                commitAndSwitch(sql, 4);
            }
        }

        private static void commitAndSwitch(Connection sql, int n) {
            commit(sql, n);
            sql.query("select pg_switch_wal()");
        }

        private static void commit(Connection sql, int n) {
            sql.execute("insert into ledger values (" + n + ")");
            System.out.println(n);
        }

        static void check(Path state, String output) {
            long acknowledged = output.lines().count();
            try (Database database = Database.builder(state).set("fsync", "off").open();
                    Connection sql = database.connect()) {
                assertThat(sql.query("select count(*) from ledger where n <= " + acknowledged)
                                .get(0)
                                .getLong(0))
                        .isEqualTo(acknowledged);
            }
        }
    }

    private Recording ledger(String disabled) throws Exception {
        Path data = Miniwal.init(folder.resolve("data"));
        Miniwal.sql(data, "create table ledger (n int primary key)");
        return record(data, Ledger.class, disabled);
    }

    @Test
    void miniwalHolds() throws Exception {
        assertThat(ledger("").verify(Ledger::check)).contains("held");
    }

    @Test
    void miniwalIsCaughtWithoutItsRenameFrontier() throws Exception {
        Recording recording = ledger("rename_frontier");
        assertThatThrownBy(() -> recording.verify(Ledger::check))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(
                        "One lost operation",
                        "rename /pg_wal/000000010000000000000001 to",
                        "a sync of the directory /pg_wal",
                        "the cut came first");
    }
}
