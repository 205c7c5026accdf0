package dev.miniwal.simdisk;

import static dev.miniwal.simdisk.Io.EFFORT;
import static dev.miniwal.simdisk.Io.open;
import static dev.miniwal.simdisk.Io.show;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.simdisk.model.Survival;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The real file system is the oracle. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "the simulated disk follows Linux")
class DifferentialTest {
    private static final List<String> PATH_TEXTS = List.of(
            "", "/", ".", "..", "a", "ab", "/a", "a/b", "a//b/", "/a/b", "b", "../a", "a/..", "/..", "a/./b/../..");

    @Test
    void randomCallsHaveTheSameResultsAndExceptions(@TempDir Path scratch) throws IOException {
        for (int seed = 0; seed < 200 * EFFORT; seed++) {
            compare(seed, Files.createDirectory(scratch.resolve("seed" + seed)));
        }
    }

    private static void compare(int seed, Path real) throws IOException {
        SimDisk disk = SimDisk.create(seed);
        Path simulated = Files.createDirectory(disk.root().resolve("work"));
        FileChannel[] realChannels = {open(real.resolve("a")), open(real.resolve("b"))};
        FileChannel[] simulatedChannels = {open(simulated.resolve("a")), open(simulated.resolve("b"))};
        Random random = new Random(seed);
        List<RandomCall> calls = new ArrayList<>();
        try {
            for (int step = 0; step < 60; step++) {
                RandomCall call = RandomCall.next(random);
                calls.add(call);
                assertThat(call.outcome(simulated, simulatedChannels))
                        .as(() -> "seed " + seed + ": " + call + "\nas the last of " + calls)
                        .isEqualTo(call.outcome(real, realChannels));
            }
        } finally {
            realChannels[0].close();
            realChannels[1].close();
        }
        String expected = show(real);
        assertThat(show(simulated)).as("seed " + seed).isEqualTo(expected);
        disk.cutPower(Survival.EVERYTHING);
        assertThat(show(simulated)).as("seed " + seed + ", replayed").isEqualTo(expected);
    }

    @Test
    void pathsHaveTheSameAlgebra() {
        List<BiFunction<Path, Path, Object>> questions = List.of(
                (p, q) -> p.getParent() + " " + p.getFileName() + " " + p.getRoot() + " " + p.getNameCount(),
                (p, q) -> p.subpath(0, q.getNameCount()),
                (p, q) -> p.resolve(q).normalize(),
                (p, q) -> Integer.signum(p.compareTo(q)),
                Path::resolve,
                Path::resolveSibling,
                Path::relativize,
                Path::startsWith,
                Path::endsWith,
                Path::equals);
        FileSystem simulated = SimDisk.create(1).root().getFileSystem();
        for (var question : questions) {
            for (String p : PATH_TEXTS) {
                for (String q : PATH_TEXTS) {
                    assertThat(answer(question, simulated, p, q))
                            .as("question %d of '%s' and '%s'", questions.indexOf(question), p, q)
                            .isEqualTo(answer(question, FileSystems.getDefault(), p, q));
                }
            }
        }
    }

    private static String answer(BiFunction<Path, Path, Object> question, FileSystem system, String p, String q) {
        try {
            return question.apply(system.getPath(p), system.getPath(q)).toString();
        } catch (RuntimeException refusal) {
            return refusal.getClass().getName();
        }
    }
}
