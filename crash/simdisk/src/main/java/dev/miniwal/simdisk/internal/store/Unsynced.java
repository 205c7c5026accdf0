package dev.miniwal.simdisk.internal.store;

import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Profile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The unsynced operations of a volume, and the ways to lose them that most often expose a bug. A missing sync lets
 * one thing fall behind the rest, or one get ahead of it, so those are tried for each file and each operation.
 */
public final class Unsynced {
    private final Volume volume;

    /** Oldest first. */
    private final List<Change> changes = new ArrayList<>();

    private record Change(
            Operation operation, long inode, @Nullable NameChange name, List<Piece> pieces) {
        long number() {
            return operation.number();
        }

        boolean isName() {
            return name != null;
        }

        boolean makesDirectory() {
            return name != null && name.ofDirectory() && name.to() != null;
        }
    }

    /** The volume must not change afterwards. */
    public Unsynced(Volume volume) {
        this.volume = volume;
        for (NameChange name : volume.names().pending()) {
            changes.add(new Change(name.operation(), name.inode(), name, List.of(Piece.metadata(name.operation()))));
        }
        for (Inode file : volume.inodes()) {
            for (FileChange data : file.state().pending()) {
                changes.add(new Change(data.operation(), file.number(), null, data.pieces()));
            }
        }
        changes.sort(Comparator.comparingLong(Change::number));
    }

    public List<Operation> operations() {
        return changes.stream().map(Change::operation).toList();
    }

    /** What each telling state loses, the broadest first and then the newest. Many come to the same. */
    public List<Supplier<List<Piece>>> telling() {
        List<Supplier<List<Piece>>> states = new ArrayList<>();
        states.add(List::of);
        states.add(() -> lose(change -> true));
        states.add(() -> lose(change -> !change.isName()));
        states.add(() -> sectorsOf(lose(change -> true)));
        states.add(() -> lose(Change::isName));
        List<Change> newestFirst = new ArrayList<>(changes);
        Collections.reverse(newestFirst);
        List<Long> files = newestFirst.stream().map(Change::inode).distinct().toList();
        for (long file : files) {
            states.add(() -> lose(change -> change.inode == file && !change.isName()));
            states.add(() -> keep(change -> change.inode == file || change.makesDirectory()));
            states.add(() -> keep(change -> change.inode == file || change.isName()));
        }
        for (Change one : newestFirst) {
            states.add(one::pieces);
            states.add(() -> keepAlone(one));
            states.add(() -> lose(change -> change.number() >= one.number()));
        }
        for (Change one : newestFirst) {
            states.add(() -> keep(change -> change.number() == one.number() || change.isName() != one.isName()));
            sectorsOf(one.pieces).forEach(write -> tears(write).forEach(part -> states.add(() -> List.of(part))));
        }
        return states;
    }

    /** With the names that it cannot be seen without. */
    private List<Piece> keepAlone(Change one) {
        return keep(change -> change.number() == one.number()
                || (change.makesDirectory() && change.number() < one.number())
                || (change.isName() && !one.isName() && change.inode == one.inode));
    }

    /** The sectors without the size that they added, the last or the first of them, and each half. */
    private static List<Piece> tears(Piece write) {
        Operation operation = write.operation();
        long end = write.to();
        return end == 1
                ? List.of(write)
                : List.of(
                        write,
                        new Piece(operation, end - 1, end),
                        new Piece(operation, 0, 1),
                        new Piece(operation, end / 2, end),
                        new Piece(operation, 0, end / 2));
    }

    private static List<Piece> sectorsOf(List<Piece> pieces) {
        return pieces.stream().filter(piece -> !piece.isMetadata()).toList();
    }

    private List<Piece> lose(Predicate<Change> lost) {
        return changes.stream()
                .filter(lost)
                .flatMap(change -> change.pieces.stream())
                .toList();
    }

    /** Loses all but these, and the earlier changes that the profile does not let them overtake. */
    private List<Piece> keep(Predicate<Change> wanted) {
        List<NameChange> keptNames = new ArrayList<>();
        Set<Long> keptFiles = new HashSet<>();
        List<Piece> lost = new ArrayList<>();
        for (int i = changes.size() - 1; i >= 0; i--) {
            Change change = changes.get(i);
            NameChange name = change.name;
            if (name != null && (wanted.test(change) || keptNames.stream().anyMatch(later -> follows(later, name)))) {
                keptNames.add(name);
            } else if (name == null
                    && (wanted.test(change) || (volume.profile() == Profile.COW && keptFiles.contains(change.inode)))) {
                keptFiles.add(change.inode);
            } else {
                lost.addAll(change.pieces);
            }
        }
        return lost;
    }

    private boolean follows(NameChange later, NameChange earlier) {
        return volume.profile() != Profile.STRICT || later.dependsOn(earlier);
    }
}
