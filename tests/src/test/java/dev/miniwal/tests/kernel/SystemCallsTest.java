package dev.miniwal.tests.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.EngineBuilder;
import dev.miniwal.engine.Transaction;
import dev.miniwal.tests.Program;
import dev.miniwal.tests.kernel.guest.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the engine really asks of the kernel, as {@code strace} sees it. */
class SystemCallsTest {
    private static final int OLD_SEGMENTS = 44;

    /** A call with a path in pg_wal. Each line begins with a thread's id, and descriptors show their paths. */
    private static final Pattern CALL = Pattern.compile("\\d+ +(?<call>\\w+)\\(.*?/(?<file>pg_wal[^\">]*)(?<rest>.*)");

    private static final Pattern SYNC_FLAG = Pattern.compile("O_D?SYNC");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"on, 1, 0", "off, 44, 88"})
    void recycling44SegmentsSyncsTheDirectoryOnceOr44Times(String batch, int directorySyncs, int fileSyncs)
            throws IOException {
        List<String> calls = trace(Work.CHECKPOINT, "wal_recycle_batch=" + batch);

        assertThat(calls).filteredOn(call -> call.startsWith("rename")).hasSize(OLD_SEGMENTS);
        assertThat(calls).filteredOn("fsync pg_wal"::equals).hasSize(directorySyncs);
        assertThat(calls).filteredOn("fsync segment"::equals).hasSize(fileSyncs);
        assertThat(calls).filteredOn(call -> !call.startsWith("openat")).last().isEqualTo("fsync pg_wal");
    }

    @ParameterizedTest
    @CsvSource({
        "fdatasync,     openat segment; pwrite64 segment; fdatasync segment",
        "fsync,         openat segment; pwrite64 segment; fsync segment",
        "open_datasync, openat segment O_DSYNC; pwrite64 segment",
        "open_sync,     openat segment O_SYNC; pwrite64 segment"
    })
    void eachSyncMethodMakesItsOwnCalls(String method, String expected) throws IOException {
        assertThat(trace(Work.COMMIT, "wal_sync_method=" + method)).containsExactly(expected.split("; "));
    }

    @Test
    void fallocateReservesASegmentWithoutWritingIt() throws IOException {
        assertThat(trace(Work.PREALLOCATE, "wal_init_zero=off", "wal_init_fallocate=on"))
                .containsSubsequence("fallocate temporary", "fsync temporary", "fsync pg_wal")
                .doesNotContain("pwrite64 temporary");
    }

    @Test
    void byDefaultASegmentIsWrittenAndNotReserved() throws IOException {
        assertThat(trace(Work.PREALLOCATE))
                .containsSubsequence("pwrite64 temporary", "fsync temporary", "fsync pg_wal")
                .doesNotContain("fallocate temporary");
    }

    /** The calls in {@code pg_wal} that the work makes, each as its name, the kind of its file and any sync flag. */
    private List<String> trace(Work work, String... settings) throws IOException {
        Path trace = folder.resolve("trace");
        Program.of(Tools.find("strace"), "--follow-forks", "--seccomp-bpf", "--decode-fds=path", "--output", trace)
                .with("--trace=/sync|rename|^openat$|^pwrite64$|^write$|^fallocate$")
                .with(Path.of(System.getProperty("java.home"), "bin/java"), "-XX:TieredStopAtLevel=1")
                .with("-cp", System.getProperty("java.class.path"), Work.class.getName(), work, folder.resolve("data"))
                .with((Object[]) settings)
                .run()
                .success();
        return Files.readAllLines(trace).stream()
                .dropWhile(line -> !line.contains(Work.MARK))
                .map(CALL::matcher)
                .filter(Matcher::matches)
                .map(SystemCallsTest::describe)
                .toList();
    }

    private static String describe(Matcher call) {
        String file = call.group("file")
                .replaceAll("pg_wal/\\p{XDigit}{24}", "segment")
                .replaceAll("pg_wal/xlogtemp.*", "temporary");
        Matcher flag = SYNC_FLAG.matcher(call.group("rest"));
        return call.group("call") + " " + file + (flag.find() ? " " + flag.group() : "");
    }

    /** The traced program. It prepares, prints a mark, does the work, and ends without closing the engine. */
    enum Work {
        CHECKPOINT,
        COMMIT,
        PREALLOCATE;

        static final String MARK = "the work begins";

        public static void main(String[] arguments) {
            EngineBuilder builder =
                    Engine.builder(Path.of(arguments[1])).segmentMegabytes(1).set("wal_preallocate", "off");
            Arrays.stream(arguments, 2, arguments.length)
                    .map(setting -> setting.split("="))
                    .forEach(setting -> builder.set(setting[0], setting[1]));
            Engine engine = builder.open();
            Runnable work = valueOf(arguments[0]).prepare(engine);
            System.out.println(MARK);
            work.run();
            engine.abandon();
        }

        private Runnable prepare(Engine engine) {
            return switch (this) {
                case CHECKPOINT -> {
                    finishSegments(engine, OLD_SEGMENTS);
                    commit(engine);
                    yield engine::checkpoint;
                }
                case COMMIT -> {
                    // The commit then has to open a segment, but not to make one.
                    engine.segments().preallocate(1, false);
                    finishSegments(engine, 1);
                    yield () -> commit(engine);
                }
                case PREALLOCATE -> () -> engine.segments().preallocate(1, false);
            };
        }

        private static void finishSegments(Engine engine, int count) {
            for (int i = 0; i < count; i++) {
                commit(engine);
                engine.segments().switchNow();
            }
        }

        private static void commit(Engine engine) {
            Transaction transaction = engine.newTransaction();
            transaction.emitMessage(true, "test", new byte[100]);
            transaction.commit();
        }
    }
}
