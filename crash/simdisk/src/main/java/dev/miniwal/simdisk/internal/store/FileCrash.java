package dev.miniwal.simdisk.internal.store;

import static dev.miniwal.simdisk.internal.store.FileChange.SECTOR_SIZE;

import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** What a power cut may make of one file, and which of its changes that loses. */
final class FileCrash {
    private FileCrash() {}

    static List<Outcome<Content>> outcomes(FileState file, Profile profile, Fate fate) {
        List<FileChange> changes = file.pending();
        if (changes.isEmpty()) {
            return List.of(Outcome.whole(file.durable()));
        }
        fate.nextSubject(changes.size());
        Image synced = Image.of(file.durable());
        List<Outcome<Image>> images =
                profile == Profile.COW ? inOrder(synced, changes, fate) : inAnyOrder(synced, changes, fate);
        List<Outcome<Content>> contents =
                images.stream().map(image -> image.map(Image::content)).toList();
        return contents.size() == 1 ? contents : contents.stream().distinct().toList();
    }

    private static List<Outcome<Image>> inOrder(Image synced, List<FileChange> changes, Fate fate) {
        List<Outcome<Image>> images = new ArrayList<>();
        Image image = synced;
        int applied = 0;
        for (int prefix :
                fate.prefixes(changes.stream().map(FileChange::operation).toList())) {
            while (applied < prefix) {
                image = changes.get(applied++).applyTo(image);
            }
            List<Piece> lost = changes.stream()
                    .skip(prefix)
                    .flatMap(change -> change.pieces().stream())
                    .toList();
            images.add(new Outcome<>(image, Chain.of(lost)));
            fate.checkCount(images.size() / Fate.Every.SLACK);
        }
        return images;
    }

    private static List<Outcome<Image>> inAnyOrder(Image synced, List<FileChange> changes, Fate fate) {
        List<Outcome<Image>> images = List.of(Outcome.whole(synced));
        for (FileChange change : changes) {
            long sectors = change.sectors().size() / SECTOR_SIZE;
            boolean canTear = !isZerosOverZeros(change, images);
            for (long done = 0; done < sectors; ) {
                long length = canTear ? fate.nextRun(new Piece(change.operation(), done, sectors)) : sectors;
                long position = change.start() + done * SECTOR_SIZE;
                Content run = change.sectors().slice(done * SECTOR_SIZE, length * SECTOR_SIZE);
                Piece piece = new Piece(change.operation(), done, done + length);
                images = decide(fate, piece, images, image -> image.write(position, run));
                done += length;
            }
            if (change.resizes()) {
                images = decide(fate, Piece.metadata(change.operation()), images, change::applySizeTo);
            }
        }
        return images;
    }

    private static List<Outcome<Image>> decide(
            Fate fate, Piece piece, List<Outcome<Image>> images, UnaryOperator<Image> keep) {
        return fate.decide(piece, images, image -> image.map(keep), image -> image.losing(piece));
    }

    private static boolean isZerosOverZeros(FileChange change, List<Outcome<Image>> images) {
        return change.sectors().isAllZeros()
                && images.stream()
                        .allMatch(image -> image.value()
                                .sectors()
                                .slice(change.start(), change.sectors().size())
                                .isAllZeros());
    }

    /** Judges by the bytes: a change is not lost if a later one that survived carried it out or replaced it. */
    static List<Loss> losses(FileState file, Content survivor) {
        List<Loss> losses = new ArrayList<>();
        for (FileChange write : file.forsaken()) {
            if (missingBytes(write, file.visible(), survivor) > 0) {
                losses.add(new Loss(write.operation(), Loss.Kind.SYNC_FAILED));
            }
        }
        for (FileChange change : file.pending()) {
            Operation operation = change.operation();
            long missing = missingBytes(change, file.visible(), survivor);
            if (missing > 0) {
                boolean torn = missing < operation.length() && leftAMark(operation, file.durable(), survivor);
                losses.add(new Loss(operation, torn ? Loss.Kind.TORN : Loss.Kind.UNSYNCED));
            } else if (isSizeLost(change, file.visible(), survivor)) {
                losses.add(new Loss(operation, Loss.Kind.UNSYNCED));
            }
        }
        return losses;
    }

    /** Sectors that a write left as they were look as if they had survived, and must not make it count as torn. */
    private static boolean leftAMark(Operation write, Content synced, Content survivor) {
        return !survivor.slice(write.offset(), write.length()).equals(synced.slice(write.offset(), write.length()));
    }

    private static boolean isSizeLost(FileChange change, Content visible, Content survivor) {
        boolean tooShort = survivor.size() < Math.min(change.size(), visible.size());
        return switch (change.operation().kind()) {
            case TRUNCATE -> tooShort || !isPrefix(survivor, visible, change.size());
            case RESERVE -> tooShort;
            default -> false;
        };
    }

    /** Whether all that the survivor holds past a position is what the program last saw there. */
    private static boolean isPrefix(Content survivor, Content visible, long position) {
        Content tail = survivor.slice(position, survivor.size());
        return tail.equals(visible.slice(position, tail.size()));
    }

    private static long missingBytes(FileChange write, Content visible, Content survivor) {
        long from = write.operation().offset();
        return write.sectors().size() == 0
                ? 0
                : missingBytes(
                        write, visible, survivor, from, from + write.operation().length());
    }

    /** Halves the range down to single sectors, since most of a long write has one fate. */
    private static long missingBytes(FileChange write, Content visible, Content survivor, long from, long to) {
        Content found = survivor.slice(from, to - from);
        Content wanted = visible.slice(from, to - from);
        if (found.equals(wanted) || found.equals(write.sectors().slice(from - write.start(), to - from))) {
            return 0;
        }
        long firstSector = from / SECTOR_SIZE;
        long lastSector = (to - 1) / SECTOR_SIZE;
        if (firstSector == lastSector || found.size() == 0) {
            return to - from;
        }
        long middle = (firstSector + lastSector + 1) / 2 * SECTOR_SIZE;
        return missingBytes(write, visible, survivor, from, middle)
                + missingBytes(write, visible, survivor, middle, to);
    }
}
