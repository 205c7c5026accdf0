package dev.miniwal.tests;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** One installed release of real PostgreSQL: its programs, and throw-away servers. */
public final class Postgres {
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private final Path bin;

    private Postgres(Path bin) {
        this.bin = bin;
    }

    /** Finds a major release, such as 18, or skips the test. {@code MINIWAL_PG18_BIN} can name its folder. */
    public static Postgres release(int major) {
        String variable = "MINIWAL_PG" + major + "_BIN";
        return candidates(major, System.getenv(variable))
                .filter(bin -> holdsRelease(bin, major))
                .findFirst()
                .map(Postgres::new)
                .orElseGet(() -> Program.missing(
                        "PostgreSQL " + major + " was not found; set " + variable + " to its bin folder"));
    }

    public Path bin() {
        return bin;
    }

    /** One of the release's programs, such as {@code pg_waldump}, speaking English and UTC. */
    public Program program(String name) {
        return plain(Program.of(bin.resolve(name)));
    }

    /** A client program that will connect to any server on a loopback port. */
    public Program client(String name, int port) {
        return program(name)
                .env("PGHOST", "127.0.0.1")
                .env("PGPORT", Integer.toString(port))
                .env("PGUSER", "postgres")
                .env("PGDATABASE", "postgres")
                .env("PGCLIENTENCODING", "UTF8");
    }

    /** Starts a new cluster with 1 MB segments and no syncing. Each setting is a line of {@code postgresql.conf}. */
    public Server start(String... settings) {
        try {
            return new Server(settings);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Stream<Path> candidates(int major, String chosen) {
        if (chosen != null) {
            return Stream.of(Path.of(chosen));
        }
        return Stream.of(
                        List.of("/usr/lib/postgresql/" + major + "/bin"),
                        List.of(Objects.toString(System.getenv("PATH"), "").split(File.pathSeparator)),
                        List.of(System.getProperty("user.home") + "/.cache/miniwal/postgresql-" + major + "/bin"))
                .flatMap(List::stream)
                .map(Path::of);
    }

    private static boolean holdsRelease(Path bin, int major) {
        Path server = bin.resolve("postgres");
        return Files.isExecutable(server)
                && Program.of(server, "--version").run().out().matches("(?s).*\\) " + major + "\\D.*");
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static Program plain(Program program) {
        return program.env("LC_ALL", "C").env("TZ", "UTC");
    }

    /** A running server on a loopback port. Closing it stops it and deletes its files. */
    public final class Server implements AutoCloseable {
        private final Path home = Files.createTempDirectory("miniwal-postgres");
        private final Path data = home.resolve("data");
        private final int port = freePort();

        private Server(String... settings) throws IOException {
            if (ROOT) {
                Files.setOwner(home, unprivilegedUser());
            }
            asOwner("initdb")
                    .with("-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8")
                    .with("--no-sync", "--no-locale", "--wal-segsize=1")
                    .run()
                    .success();
            Stream<String> ours = Stream.of(
                    "listen_addresses = '127.0.0.1'", "port = " + port, "unix_socket_directories = ''", "fsync = off");
            Files.write(
                    data.resolve("postgresql.auto.conf"),
                    Stream.concat(ours, Arrays.stream(settings)).toList());
            Path log = home.resolve("log");
            if (asOwner("pg_ctl").with("start", "-D", data, "-l", log).run().status() != 0) {
                throw new AssertionError("PostgreSQL did not start: " + Files.readString(log));
            }
        }

        public Path walDirectory() {
            return data.resolve("pg_wal");
        }

        /** A client program, such as {@code psql} or {@code pgbench}, that will connect to this server. */
        public Program client(String name) {
            return Postgres.this.client(name, port);
        }

        /** Runs SQL that must succeed, and returns its rows as {@code psql -At} prints them. */
        public String query(String sql) {
            return client("psql").with("-XAtqc", sql).run().success().strip();
        }

        public Connection connect() throws SQLException {
            return DriverManager.getConnection(jdbcUrl("postgres"));
        }

        public String jdbcUrl(String database) {
            return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=postgres";
        }

        @Override
        public void close() {
            try {
                asOwner("pg_ctl")
                        .with("stop", "-D", data, "-m", "immediate")
                        .run()
                        .success();
                try (Stream<Path> files = Files.walk(home)) {
                    for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                        Files.delete(file);
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** The server refuses to run as root. Links are resolved, since its user may not enter root's home. */
        private Program asOwner(String name) throws IOException {
            Program prefix =
                    ROOT ? Program.of("runuser", "-u", Files.getOwner(home).getName(), "--") : Program.of();
            return plain(prefix.with(bin.resolve(name).toRealPath()).in(home));
        }

        private UserPrincipal unprivilegedUser() throws IOException {
            UserPrincipalLookupService users = home.getFileSystem().getUserPrincipalLookupService();
            try {
                return users.lookupPrincipalByName("postgres");
            } catch (UserPrincipalNotFoundException e) {
                return users.lookupPrincipalByName("nobody");
            }
        }
    }
}
