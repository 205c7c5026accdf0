package dev.miniwal.server;

import static dev.miniwal.server.WireClient.CLOSED;
import static dev.miniwal.server.WireClient.copyData;
import static dev.miniwal.server.WireClient.fields;
import static dev.miniwal.server.WireClient.message;
import static dev.miniwal.server.WireClient.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.database.Database;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.When;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CrashTest extends WithServer {
    private void recover() {
        database.abandon();
        disk.cutPower();
        database = builder().open();
        server.serve(database);
    }

    @Test
    void connectionsBreakAndTheSamePortWorksAfterRecovery() {
        WireClient idle = client();
        WireClient busy = client();
        idle.query("create table t (n int); insert into t values (1)");
        idle.query("begin; insert into t values (2)");
        startSleeping(busy);

        database.abandon();

        assertThat(idle.replies()).matches("WARNING 57P0. \\| \\(closed\\)");
        assertThat(busy.replies()).matches("WARNING 57P0. \\| \\(closed\\)");
        assertThat(stranger().login()).isEqualTo("FATAL 57P03 | (closed)");

        recover();

        assertThat(client().query("insert into t values (3); select * from t order by n"))
                .contains("| row 1 | row 3 |");
    }

    @Test
    void aPowerCutNeedsNoAbandonFirst() {
        WireClient before = client();
        before.query("create table t (n int); insert into t values (1)");
        Database dead = database;

        disk.cutPower();
        database = builder().open();
        server.serve(database);

        assertThat(before.replies()).endsWith(CLOSED);
        assertThat(client().query("insert into t values (2); select count(*) from t"))
                .contains("row 2");
        dead.abandon();
    }

    static Stream<byte[]> aCommitOfUnknownOutcomeIsNeverAnError() {
        return Stream.of(
                message('Q', "insert into t values (1)"),
                message('Q', "insert into t values (1); insert into t values (2)"),
                message('Q', "begin; insert into t values (1); commit"),
                message('Q', "select pg_logical_emit_message(true, 'a', 'b')"),
                fields(run("insert into t values (1)"), message('S')),
                fields(run("begin"), run("insert into t values (1)"), run("commit"), message('S')),
                fields(message('Q', "copy t from stdin"), copyData("1\n"), message('c')));
    }

    @ParameterizedTest
    @MethodSource
    void aCommitOfUnknownOutcomeIsNeverAnError(byte[] commit) {
        // With the WAL writer asleep, the sync that fails is the commit's own.
        restartWith("wal_writer_delay", "10s");
        WireClient client = client();
        WireClient other = client();
        client.query("create table t (n int)");
        disk.inject(When.sync("pg_wal/000000010000000000000001"), Fault.ioError());

        String replies = client.send(commit).replies();

        assertThat(replies.startsWith("copy in") ? client.replies() : replies)
                .endsWith("FATAL 08007 | (closed)")
                .doesNotContain("ERROR", "COMMIT", "ROLLBACK");
        assertThat(other.replies()).isEqualTo("WARNING 57P02 | (closed)");
    }

    @Test
    void whereverThePowerFailsEachClientIsToldTheTruth() {
        client().query("create table t (id int primary key)");
        Map<Integer, String> answers = new ConcurrentHashMap<>();
        AtomicInteger ids = new AtomicInteger();
        for (int cut = 1; cut <= 10 * Integer.getInteger("miniwal.effort", 1); cut++) {
            List<WireClient> writers = Stream.generate(this::client).limit(4).toList();
            disk.inject(When.change().nth(1 + cut * 7 % 50), Fault.powerCut());
            CompletableFuture.allOf(writers.stream()
                            .map(writer -> CompletableFuture.runAsync(
                                    () -> insertUntilBroken(writer, ids, answers), task -> new Thread(task).start()))
                            .toArray(CompletableFuture[]::new))
                    .join();
            database.abandon();
            disk.restart();
            database = builder().open();
            server.serve(database);

            List<Integer> kept = database.connect().query("select id from t").stream()
                    .map(row -> row.getInt(0))
                    .toList();
            assertThat(kept).containsAll(answered("INSERT", answers)).noneMatch(answered("ERROR", answers)::contains);
        }
        assertThat(answered("INSERT", answers)).isNotEmpty();
        assertThat(answered("FATAL 08007", answers)).isNotEmpty();
    }

    private static void insertUntilBroken(WireClient client, AtomicInteger ids, Map<Integer, String> answers) {
        try (client) {
            String answer;
            do {
                int id = ids.incrementAndGet();
                answer = client.query("insert into t values (" + id + ")");
                answers.put(id, answer);
            } while (!answer.endsWith(CLOSED));
        } catch (UncheckedIOException reset) {
            // A broken connection promises nothing.
        }
    }

    private static List<Integer> answered(String start, Map<Integer, String> answers) {
        return answers.keySet().stream()
                .filter(id -> answers.get(id).startsWith(start))
                .toList();
    }

    @Test
    void closingTheServerRollsBackAndLeavesTheDatabaseOpen() {
        WireClient idle = client();
        WireClient busy = client();
        idle.query("create table t (n int)");
        idle.query("begin; insert into t values (1)");
        startSleeping(busy);

        server.close();

        assertThat(idle.replies()).isEqualTo("FATAL 57P01 | (closed)");
        assertThat(busy.replies()).isEqualTo("FATAL 57P01 | (closed)");
        assertThat(database.connect().query("select * from t")).isEmpty();
        assertThatThrownBy(() -> server.serve(database)).hasMessage("the server is closed");
        try (Server next = Server.builder().port(server.port()).listen()) {
            assertThat(next.jdbcUrl()).isEqualTo(server.jdbcUrl());
        }
    }
}
