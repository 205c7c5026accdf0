package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class ServeCommandTest {
    @TempDir
    Path home;

    private Path data() {
        return home.resolve("data");
    }

    @Test
    void itReloadsOnSighupAndStopsCleanlyOnSigterm() throws IOException {
        // A shell that ran the tests in the background, or under nohup, would have had the signal ignored.
        Program serve = Program.of("env", "--default-signal=HUP", Miniwal.ROOT.resolve("miniwal"));
        try (Served server = new Served(serve.with("serve", "-D", data(), "-p", 0))) {
            server.query("create table t (n int); insert into t values (1)");
            Files.writeString(data().resolve("miniwal.conf"), "wal_writer_delay = 7ms\nmax_message_size = 1MB");

            server.signal("HUP");
            while (!server.query("show wal_writer_delay").equals("7ms")) {
                Thread.onSpinWait();
            }
            assertThat(Miniwal.run("serve", "-D", home.resolve("other"), "-p", server.port())
                            .refusal())
                    .contains("cannot listen on", server.port());

            server.signal("TERM");
            assertThat(server.outcome().success()).isEmpty();
        }
        assertThat(Miniwal.run("controldata", "-D", data()).success()).containsPattern("state: +shut down");
        assertThat(Miniwal.sql(data(), "select * from t")).isEqualTo("1");
        assertThat(home.resolve("other")).doesNotExist();
    }

    @Test
    void aClientMayHaveItsOwnEncodingAndZone() throws IOException {
        try (Served server = new Served(Served.command(Miniwal.init(data())))) {
            for (String encoding : new String[] {"WIN1252", "LATIN1"}) {
                Program psql = server.client(18, "psql")
                        .env("PGCLIENTENCODING", encoding)
                        .env("PGTZ", "EST");
                // In these encodings, the two bytes of one character in UTF-8 are two characters.
                assertThat(psql.with("-XAtq")
                                .reading("select 'é', length('é'), timestamptz '2024-07-01 12:00+00'")
                                .run()
                                .success())
                        .isEqualToIgnoringNewLines("é|2|2024-07-01 07:00:00-05");
            }
        }
    }

    @Test
    void aPanicEndsItWithStatusOne() throws IOException {
        try (Served server = new Served(Served.command(Miniwal.init(data())))) {
            Files.move(data().resolve("pg_wal"), home.resolve("gone"));

            Program.Outcome psql = server.client(18, "psql")
                    .with("-Xc", "select pg_logical_emit_message(true, 'a', repeat('x', 3000000))")
                    .run();

            assertThat(psql.err()).contains("connection to server was lost").doesNotContain("ERROR");
            assertThat(server.outcome().refusal()).contains("miniwal serve: the engine has stopped", "pg_wal");
        }
    }

    @Test
    void psqlLogsInWithAPasswordAndListsTables() throws IOException {
        Path file = Files.writeString(home.resolve("password"), "sésame\r\n");
        try (Served server = new Served(Served.command(data()).with("--password-file", file))) {
            for (int release : List.of(15, 18)) {
                // A file carries the accent in any locale, which a variable would not.
                Path passfile = Files.writeString(home.resolve("pgpass"), "*:*:*:*:sésame");
                Files.setPosixFilePermissions(passfile, PosixFilePermissions.fromString("rw-------"));
                Function<String, Program.Outcome> psql = command -> server.client(release, "psql")
                        .env("PGPASSFILE", passfile.toString())
                        .env("PGMAXPROTOCOLVERSION", "latest")
                        .with("-XAtwc", command)
                        .run();
                psql.apply("create table if not exists b_1 (n int); create table if not exists a (n int)")
                        .success();

                assertThat(psql.apply("\\dt").success())
                        .isEqualTo("public|a|table|postgres\npublic|b_1|table|postgres\n");
                assertThat(psql.apply("\\dt public.b*").success()).isEqualTo("public|b_1|table|postgres\n");
                assertThat(psql.apply("\\dt ?").success()).isEqualTo("public|a|table|postgres\n");

                assertThat(server.client(release, "psql")
                                .env("PGPASSWORD", "wrong")
                                .with("-Xwc", "")
                                .run()
                                .err())
                        .contains("password authentication failed");
            }
        }
    }

    @Test
    void anotherAddressNeedsAPasswordThatIsNotEmpty() {
        // The address is reserved for documentation, and the refusal comes before any use of it.
        assertThat(Served.command(data()).with("--listen", "192.0.2.1").run().refusal())
                .contains("192.0.2.1 needs a password", "MINIWAL_PASSWORD");
        assertThat(Served.command(data()).env("MINIWAL_PASSWORD", "").run().refusal())
                .contains("the password in MINIWAL_PASSWORD is empty");
        assertThat(Miniwal.run("serve", "-D", data(), "--password-file", home.resolve("none"))
                        .refusal())
                .contains("none");
        assertThat(Miniwal.run("serve", "-D", data(), "--listen", "").status()).isEqualTo(2);
        assertThat(Miniwal.run("serve", "-D", data(), "-p", 65536).status()).isEqualTo(2);
        assertThat(data()).doesNotExist();
    }

    @Test
    void aPanicEndsItAlsoWhenItsMessageFindsNoRoom() throws IOException {
        Program serve = Program.of(
                        "sh",
                        "-c",
                        "exec \"$@\" 2>/dev/full",
                        "sh",
                        Path.of(System.getProperty("java.home"), "bin", "java"))
                .with("-jar", Miniwal.jarFile(), "serve", "-D", Miniwal.init(data()), "-p", 0);
        try (Served server = new Served(serve)) {
            Files.move(data().resolve("pg_wal"), home.resolve("gone"));

            server.client(18, "psql")
                    .with("-Xc", "select pg_logical_emit_message(true, 'a', repeat('x', 3000000))")
                    .run();

            assertThat(server.outcome().status()).isOne();
        }
    }
}
