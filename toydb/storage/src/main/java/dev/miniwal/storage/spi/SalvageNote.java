package dev.miniwal.storage.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.wal.WalException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * What the tables have yet to do about a salvage. The engine forgets the cut at the checkpoint that ends recovery, and
 * replay covers up the signs of it, so this is written before either and deleted when all is done.
 *
 * <pre>
 * in gzip:  lost bytes 8, count 4, the files that are ahead 4 each,
 *           count 4 or -1, the catalog's entries, once they are settled: length 4, key, length 4, value
 * </pre>
 */
record SalvageNote(long lostBytes, NavigableSet<Integer> ahead, Optional<List<CatalogEntry>> entries) {
    private static final String NAME = "salvage";

    static Optional<SalvageNote> read(Disk disk, Path directory) {
        Path path = directory.resolve(NAME);
        if (!disk.exists(path)) {
            return Optional.empty();
        }
        try (InputStream packed = new GZIPInputStream(new ByteArrayInputStream(disk.read(path)))) {
            return Optional.of(decode(new DataInputStream(new ByteArrayInputStream(packed.readAllBytes()))));
        } catch (IOException e) {
            throw new WalException("the note of a salvage, \"" + path + "\", is damaged or incomplete", e);
        }
    }

    private static SalvageNote decode(DataInputStream in) throws IOException {
        long lostBytes = in.readLong();
        NavigableSet<Integer> ahead = new TreeSet<>();
        for (int left = in.readInt(); left > 0; left--) {
            ahead.add(in.readInt());
        }
        int count = in.readInt();
        List<CatalogEntry> entries = new ArrayList<>();
        while (entries.size() < count) {
            entries.add(CatalogEntry.decode(in.readNBytes(in.readInt()), in.readNBytes(in.readInt())));
        }
        return new SalvageNote(lostBytes, ahead, count < 0 ? Optional.empty() : Optional.of(entries));
    }

    /** Adds what an earlier start, or an earlier salvage, left undone. */
    SalvageNote after(SalvageNote earlier) {
        NavigableSet<Integer> both = new TreeSet<>(ahead);
        both.addAll(earlier.ahead);
        return new SalvageNote(lostBytes + earlier.lostBytes, both, earlier.entries);
    }

    SalvageNote withEntries(List<CatalogEntry> left) {
        return new SalvageNote(lostBytes, ahead, Optional.of(left));
    }

    void write(Disk disk, Path directory) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new GZIPOutputStream(bytes))) {
            encode(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        disk.createDirectories(directory);
        disk.syncDirectory(requireNonNull(directory.getParent()));
        disk.replace(directory.resolve(NAME), bytes.toByteArray());
    }

    private void encode(DataOutputStream out) throws IOException {
        out.writeLong(lostBytes);
        out.writeInt(ahead.size());
        for (int file : ahead) {
            out.writeInt(file);
        }
        out.writeInt(entries.map(List::size).orElse(-1));
        for (CatalogEntry entry : entries.orElse(List.of())) {
            for (byte[] part : List.of(entry.key(), entry.value())) {
                out.writeInt(part.length);
                out.write(part);
            }
        }
    }

    static void delete(Disk disk, Path directory) {
        disk.delete(directory.resolve(NAME));
        // A note that a power cut brought back would put the catalog back to how it was then.
        disk.syncDirectory(directory);
    }
}
