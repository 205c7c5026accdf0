package dev.miniwal.server;

import static dev.miniwal.server.WireClient.copyData;
import static dev.miniwal.server.WireClient.fields;
import static dev.miniwal.server.WireClient.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever one client does, the others carry on. */
class BadClientTest extends WithServer {
    private static final String UPDATE = "update t set n = n + 1";

    private WireClient bystander;

    @BeforeEach
    void connect() {
        bystander = client();
        bystander.query("create table t (n int); insert into t values (0)");
    }

    private WireClient clientWithALock() {
        WireClient client = client();
        assertThat(client.query("begin; " + UPDATE)).endsWith("UPDATE 1 | ready T");
        return client;
    }

    private void assertRolledBackAndUnlocked() {
        assertThat(bystander.query(UPDATE + " returning n")).contains("row 1 |");
    }

    static Stream<byte[]> malformed() {
        return Stream.of(
                message('?'),
                fields('Q', 3),
                message('Q', "no end".getBytes(UTF_8)),
                message('Q', "select 1", "more"),
                message('P', "", "select 1", (short) 30_000),
                message('B', "", "", (short) 0, (short) 1, Integer.MAX_VALUE),
                message('B', "", "", (short) 0, (short) 1, -2, (short) 0),
                message('D', 'X', ""),
                message('E', ""),
                message('p', "password"));
    }

    @ParameterizedTest
    @MethodSource
    void malformed(byte[] bytes) {
        assertThat(clientWithALock().send(bytes).replies()).isEqualTo("FATAL 08P01 | (closed)");
        assertRolledBackAndUnlocked();
    }

    @Test
    void aLongMessageIsRefusedByItsLengthAlone() {
        assertThat(client().send('Q', Integer.MAX_VALUE).replies()).isEqualTo("FATAL 54000 | (closed)");
        assertThat(client().send('Q', -1).replies()).isEqualTo("FATAL 54000 | (closed)");
        assertThat(stranger().send("GET / HTTP/1.1\r\n").replies()).isEqualTo("FATAL 54000 | (closed)");
    }

    @Test
    void maxMessageSizeIsTheLimit() {
        restartWith("max_message_size", "1MB");
        String longest = "select 1".concat(" ".repeat((1 << 20) - 13));

        assertThat(client().query(longest)).endsWith("SELECT 1 | ready I");
        assertThat(client().query(longest + " ")).isEqualTo("FATAL 54000 | (closed)");
    }

    @Test
    void aClientThatVanishesWhileIdle() {
        clientWithALock().close();
        assertRolledBackAndUnlocked();
    }

    @Test
    void aClientThatVanishesDuringAStatement() {
        WireClient client = clientWithALock();
        startSleeping(client);
        client.send(message('Q', "commit")).close();
        assertRolledBackAndUnlocked();
    }

    @Test
    void aClientThatVanishesWithMuchInputQueued() {
        WireClient client = clientWithALock();
        startSleeping(client);
        client.send(message('Q', "commit" + " ".repeat(60_000))).close();
        assertRolledBackAndUnlocked();
    }

    @Test
    void aClientThatVanishesDuringCopy() {
        WireClient client = clientWithALock();
        client.query("copy t from stdin");
        client.send(copyData("5\n")).close();
        assertRolledBackAndUnlocked();
    }

    @Test
    void whatAPatientClientSendsDuringALongStatementIsKept() {
        WireClient client = client();
        client.send(message('Q', "select repeat('x', 100000), pg_sleep(1.3 * n) from generate_series(0, 1) as n"))
                .reply();

        assertThat(client.query("select 7")).endsWith("SELECT 2 | ready I");
        assertThat(client.replies()).contains("row 7");
    }

    @Test
    void aClientThatStopsReadingHoldsUpNobody() {
        bystander.query(
                "create table wide (s text); insert into wide select repeat('x', 1000) from generate_series(1, 100)");
        // Each result is far larger than any heap, so its first row can arrive only if it is streamed.
        for (String sql : List.of(
                "select repeat(s, 10000) from wide",
                "select repeat('x', 1000) from generate_series(1, 1000000000)",
                "copy (select repeat('x', 1000) from generate_series(1, 1000000000)) to stdout")) {
            WireClient deaf = client().send(message('Q', sql));
            deaf.reply();
            assertThat(deaf.reply()).contains("xxx");
        }

        assertThat(bystander.query("update wide set s = 'y'; checkpoint"))
                .isEqualTo("UPDATE 100 | CHECKPOINT | ready I");
        server.close();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("miniwal backend"));
    }

    @Test
    void noClientReachesOutsideTheDatabase() {
        List<String> localOnly = database.engine().settings().rows().stream()
                .map(row -> row.name())
                .filter(name -> name.matches("disable_safeguards|.*_(command|directory|file|library)"))
                .toList();

        assertThat(localOnly).isNotEmpty().allSatisfy(name -> {
            assertThat(bystander.query("alter system set " + name + " = ''")).isEqualTo("ERROR 42501 | ready I");
            assertThat(bystander.query("set " + name + " = ''")).isEqualTo("ERROR 42501 | ready I");
            assertThat(bystander.query("select set_config('" + name + "', '', false)"))
                    .endsWith("ERROR 42501 | ready I");
            assertThat(stranger().login("options", "-c " + name + "=")).endsWith("FATAL 42501 | (closed)");
        });
        assertThat(bystander.query("alter system set include = 'other.conf'")).startsWith("ERROR");
        assertThat(bystander.query("copy t to 'file'")).startsWith("ERROR 0A000");
        assertThat(bystander.query("copy t from program 'true'")).startsWith("ERROR 0A000");
    }

    @Test
    void aValueCannotAddALineToTheSettingsFile() {
        bystander.query("alter system set application_name = E'a\\'\\ndisable_safeguards = \\'record_crc'");
        restartWith("fsync", "on");

        assertThat(database.engine().settings().show("disable_safeguards")).isEmpty();
    }
}
