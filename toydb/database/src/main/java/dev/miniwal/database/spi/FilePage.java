package dev.miniwal.database.spi;

import dev.miniwal.storage.spi.PageView;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A page of a table as its file holds it.
 *
 * @param fault why it cannot be read, or empty
 */
public record FilePage(String file, int block, String fault, String kind, long lsn, List<RowVersion> versions) {
    /** One version of a row, with the runs of printable characters in it. */
    public record RowVersion(String key, long xmin, long xmax, String claim, String text) {}

    /** The file's name must be its number. */
    public static FilePage read(Path file, int block) throws IOException {
        String name = String.valueOf(file.getFileName());
        byte[] bytes;
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            bytes = Channels.newInputStream(channel.position((long) block * PageView.SIZE))
                    .readNBytes(PageView.SIZE);
        } catch (NoSuchFileException notYetWritten) {
            return new FilePage(name, block, "there is no such file", "", 0, List.of());
        }
        Optional<String> fault = bytes.length < PageView.SIZE
                ? Optional.of("the file is too short")
                : PageView.faultOf(bytes, Integer.parseInt(name), block);
        if (fault.isPresent()) {
            return new FilePage(name, block, fault.get(), "", 0, List.of());
        }
        PageView page = PageView.of(bytes, TableRecords::describeKey);
        return new FilePage(
                name,
                block,
                "",
                page.kind(),
                page.lsn(),
                page.versions().stream()
                        .map(row -> new RowVersion(row.key(), row.xmin(), row.xmax(), row.claim(), row.text()))
                        .toList());
    }
}
