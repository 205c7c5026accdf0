package dev.miniwal.server;

import static dev.miniwal.server.WireClient.CLOSED;
import static dev.miniwal.server.WireClient.VERSION_3_0;
import static dev.miniwal.server.WireClient.message;
import static dev.miniwal.server.WireClient.packet;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoginTest extends WithServer {
    private static final int SSL = 80877103;
    private static final int GSS = 80877104;

    @Test
    void anyNameGetsInOnLoopback() {
        assertThat(stranger().login("database", "whatever", "application_name", "test"))
                .startsWith("authentication 0 | session_authorization=ada | key")
                .contains("application_name=test", "client_encoding=UTF8", "server_version=18.0")
                .endsWith("ready I");
        assertThat(stranger().send(packet(VERSION_3_0, "")).replies()).isEqualTo("FATAL 28000 | (closed)");
    }

    @Test
    void encryptionIsDeclined() {
        WireClient client = stranger();
        assertThat(client.send(packet(GSS)).bareByte()).isEqualTo('N');
        assertThat(client.send(packet(SSL)).bareByte()).isEqualTo('N');
        assertThat(client.login()).endsWith("ready I");
    }

    @Test
    void aNewerMinorVersionIsBroughtDownAndAnotherMajorRefused() {
        assertThat(stranger()
                        .send(packet(VERSION_3_0 + 2, "user", "ada", "_pq_.new", "on", ""))
                        .replies())
                .startsWith("version 30000 _pq_.new | authentication 0")
                .endsWith("ready I");
        assertThat(stranger().send(packet(4 << 16, "user", "ada", "")).replies())
                .isEqualTo("FATAL 0A000 | (closed)");
    }

    @Test
    void optionsAreSettings() {
        assertThat(stranger().login("options", "-c application_name=two\\ words --timezone=Asia/Tokyo -cwork-mem=1MB"))
                .contains("application_name=two words", "TimeZone=Asia/Tokyo");
        assertThat(stranger().login("options", "-x")).endsWith("FATAL 42601 | (closed)");
        assertThat(stranger().login("no_such_setting", "1")).endsWith("FATAL 42704 | (closed)");
        assertThat(stranger().login("replication", "database")).endsWith("FATAL 0A000 | (closed)");
    }

    @Test
    void aPasswordAppliesOnLoopbackToo() throws SQLException {
        usePassword("sésame");

        try (Connection connection = server.dataSource().getConnection()) {
            assertThat(connection.isValid(0)).isTrue();
        }
        assertThatThrownBy(() -> DriverManager.getConnection(server.jdbcUrl(), "ada", "sesame"))
                .hasFieldOrPropertyWithValue("SQLState", "28P01");
    }

    @Test
    void noOtherMessageStandsInForThePassword() {
        usePassword("secret");
        byte[] start = packet(VERSION_3_0, "user", "ada", "");
        byte[] first = message('p', "SCRAM-SHA-256", 11, "n,,n=,r=abc".getBytes(UTF_8));
        byte[] replayed = message('p', ("c=biws,r=abc,p=" + "A".repeat(43) + "=").getBytes(UTF_8));

        assertThat(stranger().send(start, message('Q', "select 1")).replies())
                .isEqualTo("authentication 10 | FATAL 08P01 | (closed)");
        assertThat(stranger().send(start, message('p', "secret")).replies())
                .isEqualTo("authentication 10 | FATAL 08P01 | (closed)");
        assertThat(stranger().send(start, first, replayed).replies())
                .isEqualTo("authentication 10 | authentication 11 | FATAL 08P01 | (closed)");
    }

    @Test
    void theFirstScramMessageMayWaitForAnEmptyChallenge() {
        usePassword("secret");
        WireClient client = stranger().send(packet(VERSION_3_0, "user", "ada", ""));
        client.send(message('p', "SCRAM-SHA-256", -1), message('p', "n,,n=,r=abc".getBytes(UTF_8)));

        assertThat(client.finish().replies())
                .isEqualTo("authentication 10 | authentication 11 | authentication 11 | (closed)");
    }

    private void usePassword(String password) {
        server.close();
        server = Server.builder().password(password).listen();
        server.serve(database);
    }

    @Test
    void anotherAddressIsRefusedWithoutAPassword() throws UnknownHostException {
        // The address is reserved for documentation, and the refusal comes before any use of it.
        Server.Builder builder = Server.builder().address(InetAddress.getByName("192.0.2.1"));

        assertThatThrownBy(builder::listen)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("needs a password");
        assertThatThrownBy(() -> builder.password("")).hasMessage("the password is empty");
    }

    @Test
    void aServerWithoutADatabaseSaysToComeBack() {
        server.close();
        server = Server.builder().listen();

        assertThat(stranger().login()).isEqualTo("FATAL 57P03 | (closed)");
        assertThatThrownBy(Server.builder().port(server.port())::listen).hasMessageContaining("port " + server.port());
    }

    @Test
    void pastMaxConnectionsAClientIsRefusedUntilOneLeaves() {
        restartWith("max_connections", "2");
        WireClient first = client();
        client();

        assertThat(stranger().login()).endsWith("FATAL 53300 | (closed)");
        assertThat(first.send(message('X')).replies()).isEqualTo(CLOSED);
        assertThat(stranger().login()).endsWith("ready I");
    }

    @Test
    void silentSocketsAreLimitedInNumber() {
        restartWith("max_connections", "1");
        IntStream.range(0, 2 + 32).forEach(i -> stranger());

        assertThat(stranger().replies()).isEqualTo("FATAL 53300 | (closed)");
    }

    @Test
    void aLoginMustEndInTimeButASessionNeedNot() {
        restartWith("authentication_timeout", "1s");
        WireClient early = client();

        assertThat(stranger().send(100, VERSION_3_0).replies()).isEqualTo("FATAL 57014 | (closed)");
        assertThat(early.query("select 1")).endsWith("ready I");
    }
}
