package dev.miniwal.storage.spi;

import static dev.miniwal.storage.spi.Client.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.engine.Engine;
import dev.miniwal.storage.spi.error.DamagedPageException;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A closed directory whose table has leaves in blocks 2 to 6. */
class DamageTest extends WithTable {
    private static final String ROW = "x".repeat(1000);
    private static final int PAGE = 8192;

    private Path file;

    @BeforeEach
    void fillAndClose() {
        file = site.file(ann.fill(0, 30, ROW).commit().table().id());
        site.close();
    }

    private void assertReported(int block, String fault) {
        String message = "invalid page in block " + block + " of file \"/data/base/16384\": " + fault;
        assertThat(site.check().damage()).containsExactly(message);
        assertThatThrownBy(site.open().connect()::rows)
                .isInstanceOf(DamagedPageException.class)
                .hasMessage(message);
    }

    private void overwrite(int block, byte[] source, int sourceBlock) throws IOException {
        byte[] content = Files.readAllBytes(file);
        System.arraycopy(source, sourceBlock * PAGE, content, block * PAGE, PAGE);
        Files.write(file, content);
    }

    @Test
    void aSoundDirectoryIsOnlyRead() {
        site.disk.startTrace();

        StorageCheck.Report report = site.check();

        assertThat(report).isEqualTo(new StorageCheck.Report(report.log(), 2, 9, 0, List.of()));
        assertThat(site.disk.trace())
                .isNotEmpty()
                .noneMatch(operation -> operation.kind().isChange());
    }

    @Test
    void aFlippedBitCostsOnlyItsPage() throws IOException {
        site.disk.flipBit(file, 3 * PAGE + 5000, 1);

        assertReported(3, "its checksum is wrong");

        assertThat(site.connect().set(key(0), "still works").commit().get(key(29)))
                .isEqualTo(ROW);
        assertThat(site.check().damage()).as("while the engine runs").hasSize(1);
    }

    @Test
    void aPageInTheWrongPlace() throws IOException {
        overwrite(3, Files.readAllBytes(file), 4);

        assertReported(3, "its checksum is wrong");
    }

    @Test
    void aPageOfZeros() throws IOException {
        overwrite(3, new byte[PAGE], 0);

        assertReported(3, "it is all zeros");
    }

    @Test
    void aFileCutShort() throws IOException {
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 6 * PAGE));

        assertReported(6, "the file is too short");
    }

    @Test
    void aMissingFile() throws IOException {
        Files.delete(file);

        assertThat(site.check().damage()).singleElement().asString().endsWith("16384\": the file is missing");
        assertThatThrownBy(site.open().connect()::rows).hasMessageEndingWith("16384\": the file is missing");
        assertThat(site.connect().tableNames()).containsExactly("t");
    }

    @Test
    void aLostWriteShowsInTheTreeThoughEveryChecksumIsRight() throws IOException {
        byte[] beforeSplit = Files.readAllBytes(file);
        site.open().connect().insert(key(0) + "a", ROW.repeat(2)).commit();
        site.close();
        byte[] afterSplit = Files.readAllBytes(file);

        for (var lost : Map.of(0, "was never allocated", 1, "neither in use nor free", 2, "leads elsewhere")
                .entrySet()) {
            Files.write(file, afterSplit);
            overwrite(lost.getKey(), beforeSplit, lost.getKey());

            assertThat(site.check().damage()).singleElement().asString().contains(lost.getValue());
        }
    }

    @Test
    void aDamagedOrMissingCommitLogIsRefusedAndNoTableIsTakenForAnOrphan() throws IOException {
        Path commitLog = site.directory.resolve("base/xact");
        site.disk.flipBit(commitLog, Files.size(commitLog) - 6, 0);

        assertThat(site.check().damage()).singleElement().asString().contains("\"/data/base/xact\" is damaged");
        assertThatThrownBy(site::open).isInstanceOf(WalException.class).hasMessageContaining("xact\" is damaged");

        Files.delete(commitLog);

        assertThat(site.check().damage()).singleElement().asString().contains("xact\": No such file");
        assertThatThrownBy(site::open).hasMessageContaining("xact\": No such file");
        assertThat(file).exists();
    }

    @Test
    void theTablesOutliveAVisitByABareEngine() {
        Engine.builder(site.directory).open().close();

        assertThat(site.open().connect().rows()).hasSize(30);
    }
}
