package dev.miniwal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.engine.state.RecordType;
import dev.miniwal.wal.Safeguard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
    private static final Path ROOT = Path.of(System.getProperty("miniwal.root"));

    private static Map<Integer, Long> ledger(Path directory) {
        Map<Integer, Long> balances = new ConcurrentHashMap<>();
        RecordType post = new RecordType("post", in -> balances.merge(in.readInt(), in.readLong(), Long::sum));

        try (Engine engine = Engine.builder(directory)
                .recordType(post)
                .snapshot(
                        out -> balances.forEach(
                                (account, sum) -> out.writeInt(account).writeLong(sum)),
                        in -> {
                            while (in.readRemaining() > 0) {
                                balances.put(in.readInt(), in.readLong());
                            }
                        })
                .open()) {
            // Both or neither, and durable when commit returns.
            engine.commit(
                    post.change(out -> out.writeInt(1).writeLong(-10)),
                    post.change(out -> out.writeInt(2).writeLong(10)));
        }
        return balances;
    }

    @Test
    void theLedgerCarriesOnFromRunToRun(@TempDir Path directory) throws IOException {
        assertThat(ledger(directory)).isEqualTo(Map.of(1, -10L, 2, 10L));
        assertThat(ledger(directory)).isEqualTo(Map.of(1, -20L, 2, 20L));

        String example = Files.readString(ROOT.resolve("README.md")).split("```(java)?\n")[2];
        assertThat(example).contains("Engine.builder");
        assertThat(ROOT.resolve("engine/src/test/java/dev/miniwal/engine/ReadmeTest.java"))
                .content()
                .containsIgnoringWhitespaces(example);
    }

    @Test
    void theManualNamesEverySafeguard() {
        assertThat(ROOT.resolve("docs/durability.md"))
                .content()
                .contains(Arrays.stream(Safeguard.values())
                        .map(safeguard -> "| `" + safeguard + "` |")
                        .toList());
    }
}
