package dev.miniwal.storage.spi;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.row.VersionHeader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A page in words.
 *
 * @param lower where its hole begins
 * @param upper where its hole ends
 * @param versions none unless it is a leaf
 */
public record PageView(long lsn, String kind, int format, int lower, int upper, int link, List<RowVersion> versions) {
    public static final int SIZE = Page.SIZE;

    /** The text is the runs of printable characters in the row, since only the catalog knows its columns. */
    public record RowVersion(String key, long xmin, long xmax, String claim, String text) {}

    /** Throws {@link IllegalArgumentException} for bytes that are no page. It does not check the checksum. */
    public static PageView of(byte[] bytes, Function<byte[], String> keyWords) {
        Page page = load(bytes);
        try {
            List<RowVersion> versions = IntStream.range(0, page.kind() == Page.Kind.LEAF ? page.count() : 0)
                    .mapToObj(slot -> VersionHeader.at(page, slot))
                    .map(version -> new RowVersion(
                            keyWords.apply(version.key()),
                            version.xmin(),
                            version.xmax(),
                            version.claim(),
                            textOf(version.value())))
                    .toList();
            return new PageView(
                    page.lsn(),
                    page.kind().name().toLowerCase(Locale.ROOT),
                    bytes[Integer.BYTES],
                    page.holeOffset(),
                    page.holeOffset() + page.holeLength(),
                    page.link(),
                    versions);
        } catch (IndexOutOfBoundsException e) {
            throw new IllegalArgumentException("its cells do not fit it", e);
        }
    }

    /** What is wrong with a page as it was read from a file, if anything. */
    public static Optional<String> faultOf(byte[] bytes, int file, int block) {
        return Optional.ofNullable(load(bytes).fault(file, block));
    }

    private static Page load(byte[] bytes) {
        if (bytes.length != SIZE) {
            throw new IllegalArgumentException("it has " + bytes.length + " bytes, not " + SIZE);
        }
        Page page = new Page();
        System.arraycopy(bytes, 0, page.bytes(), 0, SIZE);
        return page;
    }

    private static String textOf(byte[] row) {
        return Stream.of(new String(row, StandardCharsets.ISO_8859_1).split("[^ -~]+", -1))
                .filter(run -> run.length() > 2)
                .collect(Collectors.joining(" "));
    }
}
