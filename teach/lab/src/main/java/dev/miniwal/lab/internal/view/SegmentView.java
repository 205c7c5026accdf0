package dev.miniwal.lab.internal.view;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;

import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.PageHeader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A segment file, by what the header of each page says.
 *
 * @param segment the number that its name stands for
 * @param sparse whether it takes less space than its size
 */
public record SegmentView(String name, long segment, int timeline, boolean sparse, List<Pages> pages) {
    private static final int CHUNK_BYTES = 1 << 20;
    private static final long BLANK = -1;

    /** Neighbouring pages that were written for the same segment, or for none (-1). */
    public record Pages(long writtenFor, int count) {}

    static List<SegmentView> allIn(Path directory, LogLayout layout) throws IOException {
        List<SegmentView> views = new ArrayList<>();
        byte[] chunk = new byte[CHUNK_BYTES];
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.sorted().toList()) {
                String name = String.valueOf(file.getFileName());
                if (LogLayout.isSegmentOrPartial(name) && Files.isRegularFile(file)) {
                    boolean sparse = (Long) Files.getAttribute(file, "space:reserved") < Files.size(file);
                    views.add(new SegmentView(
                            name,
                            layout.segmentOf(name),
                            LogLayout.timelineOf(name),
                            sparse,
                            scan(file, layout, chunk)));
                }
            }
        }
        return views;
    }

    private static List<Pages> scan(Path file, LogLayout layout, byte[] chunk) throws IOException {
        List<Pages> runs = new ArrayList<>();
        PageHeader header = new PageHeader(ByteBuffer.wrap(chunk));
        try (InputStream in = Files.newInputStream(file)) {
            for (int length; (length = in.readNBytes(chunk, 0, chunk.length)) > 0; ) {
                for (int page = 0; page + PAGE_SIZE <= length; page += PAGE_SIZE) {
                    header.at(page);
                    append(runs, header.magic() == PageHeader.MAGIC_18 ? layout.segmentOf(header.address()) : BLANK);
                }
            }
        }
        return runs;
    }

    private static void append(List<Pages> runs, long writtenFor) {
        int last = runs.size() - 1;
        if (last >= 0 && runs.get(last).writtenFor == writtenFor) {
            runs.set(last, new Pages(writtenFor, runs.get(last).count + 1));
        } else {
            runs.add(new Pages(writtenFor, 1));
        }
    }
}
