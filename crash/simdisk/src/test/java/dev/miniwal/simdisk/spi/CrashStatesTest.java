package dev.miniwal.simdisk.spi;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Profile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CrashStatesTest {
    @ParameterizedTest
    @EnumSource
    void everyStateOfferedIsOneThatTheProfileAllows(Profile profile) throws IOException {
        for (long seed = 0; seed < 25; seed++) {
            CrashStates cut = CrashStates.of(scribbled(seed, profile));
            List<CrashState> all = cut.all(100_000).orElseThrow();
            Set<Long> allowed = all.stream().map(CrashState::fingerprint).collect(Collectors.toSet());

            assertThat(allowed).hasSameSizeAs(all);
            assertThat(cut.telling().map(CrashState::fingerprint))
                    .doesNotHaveDuplicates()
                    .isSubsetOf(allowed);
            for (CrashState state : all.subList(0, Math.min(10, all.size()))) {
                CrashState fewest = state.fewestLosses(other -> {
                    assertThat(allowed).contains(other.fingerprint());
                    return false;
                });
                assertThat(fewest.fingerprint()).isEqualTo(state.fingerprint());
            }
        }
    }

    @Test
    void aFingerprintGoesByTheBytesAndNotByHowTheyWereWritten() throws IOException {
        assertThat(fingerprintOf("a", "one", "\0\0", "two"))
                .isEqualTo(fingerprintOf("a", "one\0\0two"))
                .isNotIn(
                        fingerprintOf("b", "one\0\0two"),
                        fingerprintOf("a", "one\0\0two\0"),
                        fingerprintOf("a", "two\0\0one"));
    }

    @Test
    void eachOfManyFilesIsLostAloneAndKeptAlone() throws IOException {
        List<List<Integer>> whole = CrashStates.of(twentyFiles())
                .telling()
                .map(CrashStatesTest::wholeFiles)
                .toList();

        for (int i = 0; i < 20; i++) {
            int one = i;
            assertThat(whole)
                    .contains(
                            List.of(one),
                            IntStream.range(0, 20).filter(n -> n != one).boxed().toList(),
                            IntStream.range(0, one).boxed().toList());
        }
    }

    @Test
    void onlyTheLossesThatAFailureNeedsAreLeft() throws IOException {
        CrashState allLost =
                CrashStates.of(twentyFiles()).telling().skip(2).findFirst().orElseThrow();

        CrashState fewest = allLost.fewestLosses(state -> Collections.disjoint(wholeFiles(state), List.of(3, 17)));

        assertThat(allLost.losses()).hasSize(20);
        assertThat(fewest.losses())
                .map(loss -> loss.operation().describe())
                .containsExactly("write /3 4 bytes at 0", "write /17 4 bytes at 0");
    }

    private static SimDisk twentyFiles() throws IOException {
        SimDisk disk = SimDisk.create(1);
        for (int i = 0; i < 20; i++) {
            Files.writeString(disk.root().resolve("" + i), "data");
        }
        return disk;
    }

    private static List<Integer> wholeFiles(CrashState state) {
        Path root = state.disk().root();
        return IntStream.range(0, 20)
                .filter(i -> {
                    try {
                        return Files.readString(root.resolve("" + i)).equals("data");
                    } catch (IOException missing) {
                        return false;
                    }
                })
                .boxed()
                .toList();
    }

    private static long fingerprintOf(String name, String... parts) throws IOException {
        SimDisk disk = SimDisk.create(1);
        for (String part : parts) {
            Files.writeString(disk.root().resolve(name), part, CREATE, StandardOpenOption.APPEND);
        }
        return CrashStates.of(disk).telling().findFirst().orElseThrow().fingerprint();
    }

    private static SimDisk scribbled(long seed, Profile profile) throws IOException {
        SimDisk disk = SimDisk.create(seed, profile);
        Random random = new Random(seed);
        for (int step = 0; step < 4; step++) {
            Path file = disk.root().resolve("f" + random.nextInt(2));
            try (FileChannel channel = FileChannel.open(file, CREATE, WRITE)) {
                switch (random.nextInt(6)) {
                    case 0 -> channel.truncate(random.nextInt(600));
                    case 1 -> channel.force(true);
                    case 2 -> Files.move(file, file.resolveSibling("f0"), StandardCopyOption.ATOMIC_MOVE);
                    default ->
                        channel.write(StandardCharsets.UTF_8.encode(("" + step).repeat(300)), random.nextInt(600));
                }
            }
        }
        return disk;
    }
}
