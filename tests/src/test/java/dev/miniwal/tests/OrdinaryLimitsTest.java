package dev.miniwal.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.database.Database;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Machines as users have them: few descriptors, a small heap, an old locale, a file system that lacks a call. */
class OrdinaryLimitsTest {
    @TempDir
    Path scratch;

    private Path data;

    @BeforeEach
    void init() {
        data = Miniwal.init(scratch.resolve("data"));
    }

    private Program under(Object... prefix) {
        return Program.of(prefix)
                .with(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        Miniwal.jarFile());
    }

    private Program.Outcome sqlWith(String flag, String... arguments) {
        return Miniwal.java(flag, "-XX:TieredStopAtLevel=1", "-jar", Miniwal.jarFile(), "sql", "-Atq", "-D", data)
                .with((Object[]) arguments)
                .run();
    }

    @Test
    void moreTablesThanDescriptors() {
        String script = IntStream.range(0, 500)
                .mapToObj(i -> "create table t" + i + " (n int);\n")
                .collect(joining("", "begin;\n", "commit; checkpoint;"));
        Program limited = under("sh", "-c", "ulimit -n 400 && exec \"$@\"", "sh");

        limited.with("sql", "-q", "-D", data).reading(script).run().success();

        assertThat(under("sh", "-c", "ulimit -n 400 && exec \"$@\"", "sh")
                        .with("verify", "-D", data)
                        .run()
                        .success())
                .contains("501 files");
    }

    @Test
    void buffersFitTheHeapOrAreRefused() {
        assertThat(sqlWith("-Xmx64m", "-c", "show shared_buffers", "-c", "show wal_buffers")
                        .success())
                .matches("1[56]MB\n1MB\n");
        assertThat(sqlWith("-Xmx64m", "--set", "shared_buffers=60MB", "-c", "select 1")
                        .refusal())
                .contains("shared_buffers: 60MB does not fit");
        assertThat(sqlWith("-Xmx64m", "--set", "wal_buffers=100MB", "-c", "select 1")
                        .refusal())
                .contains("wal_buffers: 100MB is more than");
    }

    @Test
    void aWorkingDirectoryThatTheLocaleCannotSpellIsRefused() {
        Program inside = under("sh", "-c", "d=$(printf 'donn\\303\\251es') && mkdir $d && cd $d && exec \"$@\"", "sh");

        Program.Outcome outcome = inside.in(scratch)
                .env("LC_ALL", "C")
                .with("sql", "-D", "new", "-c", "select 1")
                .run();

        assertThat(outcome.refusal()).contains("working directory", "LC_ALL");
        assertThat(scratch.toFile().list()).hasSize(2);
    }

    @Test
    void whereThereIsNoFallocateItSaysSoAndWritesZeros() {
        Path strace = Path.of("/usr/bin/strace");
        Program refusing = under(
                Files.exists(strace) ? strace : Program.missing("strace was not found"),
                "-f",
                "--seccomp-bpf",
                "-o",
                "/dev/null",
                "-e",
                "trace=fallocate",
                "-e",
                "inject=fallocate:error=EOPNOTSUPP");

        Program.Outcome outcome = refusing.with(
                        "sql", "-Atq", "-D", data, "--set", "wal_init_fallocate=on", "--set", "wal_init_zero=off")
                .with(
                        "-c",
                        "select pg_wal_preallocate('1MB')",
                        "-c",
                        "select origin from pg_wal_segments where state = 'ready'")
                .run();

        assertThat(outcome.success()).endsWith("zero filled\n");
        assertThat(outcome.err()).containsOnlyOnce("wal_init_fallocate cannot work here (Operation not supported)");
    }

    @Test
    void onMacOsEveryMethodSyncsByACall() {
        String[] commit = {
            "--set",
            "wal_sync_method=open_datasync",
            "-c",
            "select pg_logical_emit_message(true, '', '') is null",
            "-c",
            "select wal_sync > 0 from pg_stat_wal"
        };

        assertThat(sqlWith("-Dos.name=Linux", commit).success()).endsWith("f\nf\n");
        assertThat(sqlWith("-Dos.name=Mac OS X", commit).success()).endsWith("f\nt\n");
    }

    @Test
    void aRefusedOpenFromAnotherClassLoaderLeavesNoDescriptorThatCouldDropTheLock() throws Exception {
        URL[] jar = {Miniwal.jarFile().toUri().toURL()};
        try (Database first = Database.open(data)) {
            try (URLClassLoader other = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())) {
                Method open = other.loadClass(Database.class.getName()).getMethod("open", Path.class);
                assertThatThrownBy(() -> open.invoke(null, data)).cause().hasMessageContaining("in this process");
            }

            assertThat(descriptorsOf(data.toRealPath().resolve("miniwal.lock"))).isOne();
            assertThat(sqlWith("-Xmx64m", "-c", "select 1").refusal()).contains("in another process");
            assertThat(first.engine().isRunning()).isTrue();
        }
    }

    private static long descriptorsOf(Path file) throws IOException {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return descriptors
                    .filter(link -> {
                        try {
                            return Files.readSymbolicLink(link).equals(file);
                        } catch (IOException closedMeanwhile) {
                            return false;
                        }
                    })
                    .count();
        }
    }

    @Test
    void aGapInAnArchiveDoesNotAdviseASalvage() throws IOException {
        Path archive = scratch.resolve("archive");
        Files.writeString(data.resolve("miniwal.conf"), "archive_mode = on\narchive_directory = '" + archive + "'");
        Miniwal.sql(data, "create table t (n int)");
        Path backup = scratch.resolve("backup");
        Program.of("cp", "-r", data, backup).run().success();
        Miniwal.sql(
                data,
                "insert into t values (1)",
                "select pg_switch_wal()",
                "insert into t values (2)",
                "select pg_switch_wal()",
                "insert into t values (3)");
        Files.delete(archive.resolve("000000010000000000000003"));
        Files.createFile(backup.resolve("recovery.signal"));

        assertThat(Miniwal.run("sql", "-D", backup, "-c", "select 1").refusal())
                .contains("gap", "recovery target")
                .doesNotContain("salvage");
    }
}
