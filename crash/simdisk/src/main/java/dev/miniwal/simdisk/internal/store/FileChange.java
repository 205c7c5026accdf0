package dev.miniwal.simdisk.internal.store;

import dev.miniwal.simdisk.model.Operation;
import java.util.List;

/**
 * A write, truncation or reservation that has not been synced.
 *
 * @param start where the first sector that it touched begins
 * @param sectors the whole sectors that a write touched, as it left them
 * @param size the file's size afterwards
 * @param resizes whether the size is news, or the extents are (which makes two choices of one write at a power cut)
 * @param replaced how many of a write's bytes fell on bytes written before
 */
record FileChange(Operation operation, long start, Content sectors, long size, boolean resizes, long replaced) {
    static final int SECTOR_SIZE = 512;

    static FileChange ofSize(Operation operation, long size) {
        return new FileChange(operation, 0, Content.EMPTY, size, true, 0);
    }

    /** Whether a sync has more than sectors to record. */
    boolean touchesMetadata() {
        return resizes || replaced < operation.length();
    }

    List<Piece> pieces() {
        Piece data = new Piece(operation, 0, sectors.size() / SECTOR_SIZE);
        return data.sectors() > 0 && resizes ? List.of(data, Piece.metadata(operation)) : List.of(data);
    }

    FileChange withSectors(Content others) {
        return new FileChange(operation, start, others, size, resizes, replaced);
    }

    FileChange withoutSize() {
        return new FileChange(operation, start, sectors, size, false, replaced);
    }

    boolean overlaps(FileChange other) {
        return start < other.start + other.sectors.size() && other.start < start + sectors.size();
    }

    Image applyTo(Image image) {
        return applySizeTo(image.write(start, sectors));
    }

    Image applySizeTo(Image image) {
        return switch (operation.kind()) {
            case TRUNCATE -> new Image(image.sectors().slice(0, size), size);
            case RESERVE -> new Image(image.sectors().reserve(operation.length()), size);
            default -> resizes ? new Image(image.sectors(), size) : image;
        };
    }
}
