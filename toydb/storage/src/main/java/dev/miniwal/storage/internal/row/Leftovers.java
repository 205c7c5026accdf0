package dev.miniwal.storage.internal.row;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.row.Version.Claim;
import dev.miniwal.storage.internal.transaction.MvccSnapshot;
import dev.miniwal.storage.internal.tree.Position;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.storage.spi.error.DamagedPageException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that are left in a file whose tree cannot be trusted. It reads every block, passes over those that are
 * damaged, and picks one version of each key. Nobody may be changing the file.
 */
public final class Leftovers {
    /** Where a version lies, and whether a commit has put an end to it. */
    private record Find(int block, int slot, long stamp, boolean ended) {}

    /** A split can leave a version in two places. Then the one that knows of its end is the later. */
    private static final Comparator<Find> NEWEST =
            Comparator.comparingLong(Find::stamp).thenComparing(Find::ended);

    private final Tree tree;
    private final NavigableMap<byte[], Find> finds = new TreeMap<>(Arrays::compareUnsigned);

    private Leftovers(Tree tree) {
        this.tree = tree;
    }

    /** The rows as the surviving commits left them. */
    public static Leftovers committed(Tree tree, MvccSnapshot now) {
        return collect(tree, now, true);
    }

    /** The newest version of every key, whether or not the transaction that wrote it has committed. */
    public static Leftovers newest(Tree tree, MvccSnapshot now) {
        return collect(tree, now, false);
    }

    /** The same, but only of the keys where a version that has not committed follows one that is gone. */
    public static Leftovers withLostForerunner(Tree tree, MvccSnapshot now) {
        Set<Position> present = new TreeSet<>(
                Comparator.comparing(Position::key, Arrays::compareUnsigned).thenComparingLong(Position::stamp));
        forEachVersion(tree, (version, slot) -> present.add(version.position()));
        Set<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
        forEachVersion(tree, (version, slot) -> {
            byte[] key = version.position().key();
            if (!now.hasCommitted(version.xmin())
                    && version.stamp() > 0
                    && !present.contains(new Position(key, version.stamp() - 1))) {
                keys.add(key);
            }
        });
        Leftovers newest = newest(tree, now);
        newest.finds.keySet().removeIf(key -> !keys.contains(key));
        return newest;
    }

    private static Leftovers collect(Tree tree, MvccSnapshot now, boolean onlyCommitted) {
        Leftovers leftovers = new Leftovers(tree);
        forEachVersion(tree, (version, slot) -> {
            if (!onlyCommitted || now.hasCommitted(version.xmin())) {
                boolean ended = version.claim() == Claim.MOVED
                        || (version.claim() != Claim.LOCKED && now.hasCommitted(version.xmax()));
                Find find = new Find(version.block(), slot, version.stamp(), ended);
                leftovers.finds.merge(version.position().key(), find, BinaryOperator.maxBy(NEWEST));
            }
        });
        leftovers.finds.values().removeIf(Find::ended);
        return leftovers;
    }

    /** The rows from one key up to, but not including, another. A long row that has lost a page is left out. */
    public Stream<TreeRow> rows(byte[] from, byte @Nullable [] to) {
        return finds.tailMap(from).entrySet().stream()
                .takeWhile(entry -> to == null || Arrays.compareUnsigned(entry.getKey(), to) < 0)
                .flatMap(entry -> read(entry.getValue()).stream());
    }

    private Optional<TreeRow> read(Find find) {
        try {
            return Optional.of(
                    new TreeRow(tree, new Version(find.block, tree.read(find.block, Page.Kind.LEAF), find.slot)));
        } catch (DamagedPageException unreadable) {
            return Optional.empty();
        }
    }

    /** Gives each key of a file, with each transaction that wrote or claimed it and has not committed. */
    public static void forEachUndecided(Tree tree, MvccSnapshot now, ObjLongConsumer<byte[]> visitor) {
        forEachVersion(
                tree,
                (version, slot) -> LongStream.of(version.xmin(), version.xmax())
                        .filter(id -> id != 0 && !now.hasCommitted(id))
                        .forEach(id -> visitor.accept(version.position().key(), id)));
    }

    /** The value of every version in a file, whoever can see it. */
    public static List<byte[]> allValues(Tree tree) {
        List<byte[]> values = new ArrayList<>();
        Leftovers file = new Leftovers(tree);
        forEachVersion(
                tree,
                (version, slot) ->
                        file.read(new Find(version.block(), slot, 0, false)).ifPresent(row -> values.add(row.value())));
        return values;
    }

    private static void forEachVersion(Tree tree, ObjIntConsumer<Version> visitor) {
        for (int block = 0, blocks = tree.extent(); block < blocks; block++) {
            Page page = tree.tryRead(block)
                    .filter(read -> read.kind() == Page.Kind.LEAF)
                    .orElse(null);
            for (int slot = 0; page != null && slot < page.count(); slot++) {
                visitor.accept(new Version(block, page, slot), slot);
            }
        }
    }
}
