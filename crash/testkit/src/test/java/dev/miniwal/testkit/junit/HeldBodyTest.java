package dev.miniwal.testkit.junit;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.miniwal.database.Database;
import dev.miniwal.simdisk.model.When;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

/** What a check can and cannot do while the body is held at its cut. */
class HeldBodyTest {
    @Test
    void aCheckThatWaitsForTheBodyIsToldSo() {
        assertThat(Launch.method(Waiting.class, "holdsAMonitor").failure())
                .hasMessageContainingAll("Waiting.takesTheMonitor (HeldBodyTest.java:", "a lock that the body holds");
        assertThat(Launch.method(Waiting.class, "holdsAPermit", "miniwal.patience=1")
                        .failure())
                .hasMessageContainingAll("Waiting.takesThePermit (HeldBodyTest.java:", "for 1 s");
    }

    @Test
    void aCheckThatWasGivenUpDoesNotPassByFinishingLate() {
        assertThat(Launch.method(Waiting.class, "letsTheCheckFinish", "miniwal.cut=1")
                        .failure())
                .hasMessageContaining("a lock that the body holds");
    }

    @Test
    void aBodyThatTheCheckLeftWaitingIsEnded() {
        assertThat(Launch.method(Waiting.class, "waitsForAPermit", "miniwal.patience=1", "miniwal.cut=1")
                        .passed())
                .hasSize(1);
    }

    @Test
    void noOtherThreadLearnsOfTheCut() {
        assertThat(Launch.method(Waiting.class, "refundsOnAnotherThread").failure())
                .hasMessageContainingAll("nobodyIsCharged failed", "Thread \"cashier\" had got as far as");
    }

    @Test
    void aPoolThatOutlivesTheRunsReachesEveryStateWithItsStatementsAndSettings() {
        Launch launch = Launch.of(Pooled.class);

        assertThat(launch.passed()).hasSizeGreaterThan(4);
        assertThat(Pooled.SEEN).contains(100L, 80L);
    }

    @Test
    void theBodysEmbeddedDatabaseIsNotTakenForARecoveredOne() {
        assertThat(Launch.method(Embedded.class, "keepsItInAField").failure())
                .hasMessageContaining("its own parameters");
    }

    @Test
    void theWalWriterAndTheCheckpointerCanRunInTheBackground() {
        assertThat(Launch.method(Embedded.class, "outgrowsItsLog").passed()).hasSizeGreaterThan(1);
        assertThat(Launch.method(Embedded.class, "waitsForTheWalWriter").passed())
                .anyMatch(run -> run.contains("sync"));
    }

    @Disabled("samples")
    static class Waiting {
        final Semaphore permit = new Semaphore(1);
        volatile int charged;
        volatile Thread checker;

        @CrashTest(check = "takesTheMonitor")
        synchronized void holdsAMonitor(Path root) throws IOException {
            Files.writeString(root.resolve("file"), "data");
        }

        @CrashTest(check = "announcesItselfAndTakesTheMonitor")
        void letsTheCheckFinish(Path root) throws Exception {
            holdsAMonitor(root);
            checker.join();
        }

        void announcesItselfAndTakesTheMonitor() {
            checker = Thread.currentThread();
            takesTheMonitor();
        }

        @CrashTest(check = "takesThePermit")
        void holdsAPermit(Path root) throws Exception {
            permit.acquire();
            Files.writeString(root.resolve("file"), "data");
            permit.release();
        }

        @CrashTest(check = "keepsThePermit")
        void waitsForAPermit(Path root) throws Exception {
            Files.writeString(root.resolve("file"), "data");
            permit.acquire();
        }

        @CrashTest(check = "nobodyIsCharged")
        void refundsOnAnotherThread(Path root) throws InterruptedException {
            Thread cashier = new Thread(
                    () -> {
                        charged = 1;
                        try {
                            Files.writeString(root.resolve("file"), "data");
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        } finally {
                            charged = 0;
                        }
                    },
                    "cashier");
            cashier.start();
            cashier.join();
        }

        void nobodyIsCharged() {
            assertThat(charged).isZero();
        }

        synchronized void takesTheMonitor() {
            nobodyIsCharged();
        }

        void takesThePermit() throws InterruptedException {
            permit.acquire();
            permit.release();
        }

        void keepsThePermit() {
            permit.drainPermits();
        }
    }

    @Disabled("a sample")
    @Simulated(
            sql =
                    "create table accounts (id int, balance int); insert into accounts values (1, 100), (2, 0), (3, 100), (4, 0)")
    static class Pooled {
        static final Set<Long> SEEN = ConcurrentHashMap.newKeySet();
        static HikariDataSource pool;

        @BeforeEach
        void start(@JdbcUrl String url) {
            if (pool == null) {
                pool = new HikariDataSource();
                pool.setJdbcUrl(url + "?prepareThreshold=1");
                pool.setMaximumPoolSize(3);
                pool.setConnectionInitSql("set application_name = 'bank'");
            }
        }

        @AfterAll
        static void stop() {
            pool.close();
            pool = null;
        }

        @CrashTest(check = "theBooksBalance")
        void twoThreadsTransfer() {
            CompletableFuture<?>[] both = Stream.of(1, 3)
                    .map(from -> CompletableFuture.runAsync(() -> transfer(from), task -> new Thread(task).start()))
                    .toArray(CompletableFuture[]::new);
            CompletableFuture.allOf(both).join();
        }

        void transfer(int from) {
            try (Connection connection = pool.getConnection();
                    PreparedStatement add =
                            connection.prepareStatement("update accounts set balance = balance + ? where id = ?")) {
                connection.setAutoCommit(false);
                for (int side = 0; side < 2; side++) {
                    add.setInt(1, side == 0 ? -10 : 10);
                    add.setInt(2, from + side);
                    add.execute();
                }
                connection.commit();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        void theBooksBalance(Database recovered) throws SQLException {
            String left = "select sum(balance) - 100 from accounts where id in (1, 3)";
            assertThat(one("select sum(balance) from accounts")).isEqualTo("200");
            assertThat(one("show application_name")).isEqualTo("bank");
            assertThat(one(left))
                    .isEqualTo(recovered.connect().query(left).get(0).getString(0));
            SEEN.add(Long.valueOf(one(left)));
        }

        static String one(String query) throws SQLException {
            try (Connection connection = pool.getConnection();
                    PreparedStatement statement = connection.prepareStatement(query);
                    ResultSet row = statement.executeQuery()) {
                row.next();
                return row.getString(1);
            }
        }
    }

    @Disabled("samples")
    @Simulated(sql = "create table notes (note text)")
    static class Embedded {
        Database kept;

        @CrashTest(check = "readsTheField")
        void keepsItInAField(Database db) {
            kept = db;
            db.connect().execute("insert into notes values ('one')");
        }

        void readsTheField() {
            kept.connect().query("select note from notes");
        }

        @CrashTest(check = "isKept")
        @Simulated(
                sql = "create table notes (note text)",
                settings = {"synchronous_commit=off", "wal_writer_delay=1ms"})
        void waitsForTheWalWriter(Database db, Promises<String> promises) {
            promises.make("one", () -> {
                var session = db.connect();
                session.execute("insert into notes values ('one')");
                while (!session.query("select pg_current_wal_flush_lsn() >= pg_current_wal_insert_lsn()")
                        .get(0)
                        .getBoolean(0)) {
                    LockSupport.parkNanos(1_000_000);
                }
            });
        }

        @CrashTest(check = "isKept", cuts = 8, states = 4)
        @Simulated(
                sql = "create table notes (note text)",
                settings = {"wal_writer_delay=1ms", "wal_preallocate=auto", "min_wal_size=2MB", "max_wal_size=2MB"})
        void outgrowsItsLog(Machine machine, Database db, Promises<String> promises) {
            var session = db.connect();
            machine.disk().startTrace();
            for (int i = 0; machine.disk().trace().stream().noneMatch(When.write("**control*")::matches); i++) {
                String note = "note " + i;
                promises.make(note, () -> MachineTest.add(machine, note));
                session.execute("select pg_switch_wal()");
            }
        }

        void isKept(Machine machine, Promises<String> promises) {
            assertThat(MachineTest.notes(machine)).containsAll(promises.made());
        }
    }
}
