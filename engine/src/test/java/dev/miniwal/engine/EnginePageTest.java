package dev.miniwal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.engine.state.RecordType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example of docs/engine.md. */
class EnginePageTest {
    private static final Path ROOT = Path.of(System.getProperty("miniwal.root"));

    @Test
    void theExampleRuns(@TempDir Path directory) throws IOException {
        AtomicLong sold = new AtomicLong();
        RecordType sale = new RecordType("sale", in -> sold.addAndGet(in.readLong()));

        try (Engine engine = Engine.builder(directory)
                .recordType(sale)
                .snapshot(out -> out.writeLong(sold.get()), in -> sold.set(in.readLong()))
                .open()) {
            for (int buyer = 0; buyer < 3; buyer++) {
                engine.commitIf(pending -> sold.get() + pending.size() < 2, sale.change(out -> out.writeLong(1)));
            }
        }
        assertThat(sold.get()).isEqualTo(2);

        String page = Files.readString(ROOT.resolve("docs/engine.md"));
        assertThat(ROOT.resolve("engine/src/test/java/dev/miniwal/engine/EnginePageTest.java"))
                .content()
                .containsIgnoringWhitespaces(page.split("```(java)?\\R", -1)[1]);
    }
}
