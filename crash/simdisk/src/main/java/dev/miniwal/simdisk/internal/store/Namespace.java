package dev.miniwal.simdisk.internal.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The entries of all directories: as programs see them, as last synced, and the changes in between. */
final class Namespace {
    private final SortedMap<Name, Long> visible;
    private final SortedMap<Name, Long> durable;
    private List<NameChange> pending = new ArrayList<>();

    /** The pending changes whose sync failed. They are visible, but no later sync will carry them out. */
    private final Set<NameChange> forsaken = new HashSet<>();

    Namespace(SortedMap<Name, Long> synced) {
        visible = new TreeMap<>(synced);
        durable = new TreeMap<>(synced);
    }

    static SortedMap<Name, Long> entriesOf(long directory, SortedMap<Name, Long> names) {
        return names.subMap(new Name(directory, ""), new Name(directory + 1, ""));
    }

    Namespace copy() {
        Namespace copy = new Namespace(durable);
        pending.forEach(copy::change);
        copy.forsaken.addAll(forsaken);
        return copy;
    }

    SortedMap<Name, Long> visible() {
        return visible;
    }

    List<NameChange> pending() {
        return pending.stream().filter(change -> !forsaken.contains(change)).toList();
    }

    List<NameChange> forsaken() {
        return pending.stream().filter(forsaken::contains).toList();
    }

    void forsake(Predicate<NameChange> chosen) {
        pending.stream().filter(chosen).forEach(forsaken::add);
        List.copyOf(pending()).forEach(this::revive);
    }

    /** A change to a name writes its entry again, and so takes along the forsaken changes that it builds on. */
    private void revive(NameChange later) {
        if (!forsaken.isEmpty()) {
            for (NameChange earlier : forsaken()) {
                if (earlier.operation().number() < later.operation().number()
                        && later.dependsOn(earlier)
                        && forsaken.remove(earlier)) {
                    revive(earlier);
                }
            }
        }
    }

    void change(NameChange change) {
        change.applyTo(visible);
        pending.add(change);
        revive(change);
    }

    /** Makes the chosen changes durable, with all that they depend on. Tells whether there were any. */
    boolean sync(Predicate<NameChange> chosen) {
        List<NameChange> synced = new ArrayList<>();
        List<NameChange> left = new ArrayList<>();
        for (int i = pending.size() - 1; i >= 0; i--) {
            NameChange change = pending.get(i);
            boolean needed = (chosen.test(change) && !forsaken.contains(change))
                    || synced.stream().anyMatch(later -> later.dependsOn(change));
            (needed ? synced : left).add(change);
        }
        Collections.reverse(synced);
        Collections.reverse(left);
        synced.forEach(change -> change.applyTo(durable));
        pending = left;
        return !synced.isEmpty();
    }

    /** The entries that a power cut leaves if it takes just these changes. */
    SortedMap<Name, Long> without(List<NameChange> lost) {
        Set<NameChange> skipped = new HashSet<>(lost);
        skipped.addAll(forsaken);
        SortedMap<Name, Long> names = new TreeMap<>(durable);
        pending.stream().filter(change -> !skipped.contains(change)).forEach(change -> change.applyTo(names));
        return names;
    }

    /** Every inode that has a name, or could have one after a power cut. */
    Set<Long> inodesInUse() {
        Set<Long> inodes = new HashSet<>(durable.values());
        pending.forEach(change -> inodes.add(change.inode()));
        return inodes;
    }
}
