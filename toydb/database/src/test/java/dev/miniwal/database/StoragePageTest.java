package dev.miniwal.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs the example of docs/storage.md. */
class StoragePageTest extends WithDatabase {
    @Test
    void theExampleRuns() throws IOException {
        String page = Files.readString(Path.of(System.getProperty("miniwal.root"), "docs/storage.md"));
        String[] parts = page.split("```\\w*\\R", -1);
        List<String> statements = parts[1].lines().toList();
        int last = statements.size() - 1;
        statements.subList(0, last).forEach(this::run);

        assertThat(rows(statements.get(last))).isEqualToNormalizingNewlines(parts[3].strip());
    }
}
