package dev.miniwal.recorder.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.recorder.internal.format.Origin;
import dev.miniwal.recorder.internal.format.RecordingFile;
import dev.miniwal.recorder.model.RecordingException;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.simdisk.spi.Data;
import dev.miniwal.simdisk.spi.InodeDisk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** A recording in memory, from which the disk at any cut can be had. Cut number n comes after step n. Threads may share it. */
public final class Timeline {
    private static final int MOST_SNAPSHOTS = 128;
    private static final int MOST_INODES_IN_SNAPSHOTS = 500_000;

    private final Origin origin;
    private final List<Step> steps = new ArrayList<>();
    private final Map<Long, Event.Create> inodes;

    /** For each inode whose permissions were changed, the new ones by step. No power cut undoes that. */
    private final Map<Long, NavigableMap<Integer, Integer>> modes = new HashMap<>();

    private final NavigableMap<Integer, Data> outputs = new TreeMap<>(Map.of(0, Data.EMPTY));
    private final Map<Long, Integer> lastUses = new HashMap<>();
    private final NavigableMap<Integer, InodeDisk> snapshots = new TreeMap<>();
    private final BitSet removed = new BitSet();

    /** Plays as if the syncs that match {@code without} had never been made. */
    public Timeline(RecordingFile file, Profile profile, List<When> without) {
        origin = file.origin();
        Player player = new Player(file, profile);
        player.play(step -> {
            if (step.number() == 1) {
                snapshots.put(0, player.disk().fork());
            }
            note(step);
        });
        inodes = player.inodes();
        without.forEach(this::remove);
        if (!steps.isEmpty()) {
            takeSnapshots();
        }
    }

    private void note(Step step) {
        steps.add(step);
        lastUses.put(step.event().inode(), step.number());
        if (step.event() instanceof Event.Chmod chmod) {
            modes.computeIfAbsent(chmod.inode(), inode -> new TreeMap<>()).put(step.number(), chmod.mode());
        } else if (step.event() instanceof Event.Output) {
            outputs.put(step.number(), outputs.lastEntry().getValue().append(step.data()));
        }
    }

    private void remove(When moment) {
        List<Step> matches = steps.stream()
                .filter(step -> step.event() instanceof Event.Sync && moment.matches(step.operation()))
                .toList();
        if (matches.size() < moment.ordinal()) {
            throw new RecordingException(
                    "there is no such sync to leave out: " + matches.size() + " in the recording count as a "
                            + moment.toString().replaceFirst("(, match \\d+)?(, onwards)?$", "")
                            + ". A directory is matched as DIR, and its files as DIR/*");
        }
        matches.stream()
                .skip(moment.ordinal() - 1)
                .limit(moment.isOnwards() ? Long.MAX_VALUE : 1)
                .forEach(step -> removed.set(step.number()));
    }

    private void takeSnapshots() {
        int count = Math.max(1, Math.min(MOST_SNAPSHOTS, MOST_INODES_IN_SNAPSHOTS / inodes.size()));
        int stride = steps.size() / count + 1;
        for (int cut = stride; cut <= steps.size(); cut += stride) {
            snapshots.put(cut, diskAt(cut));
        }
    }

    /** A disk of the caller's own, with all that was unsynced at the cut still in doubt. */
    public InodeDisk diskAt(int cut) {
        Map.Entry<Integer, InodeDisk> snapshot = requireNonNull(snapshots.floorEntry(cut));
        InodeDisk disk = snapshot.getValue().fork();
        for (Step step : steps.subList(snapshot.getKey(), cut)) {
            if (!isRemoved(step)) {
                step.playOn(disk);
            }
            if (Objects.equals(lastUses.get(step.event().inode()), step.number())
                    && !isDirectory(step.event().inode())) {
                disk.close(step.event().inode());
            }
        }
        return disk;
    }

    public boolean isDirectory(long inode) {
        return inodes.containsKey(inode) && made(inode).type() == Event.Type.DIRECTORY;
    }

    public Data outputAt(int cut) {
        return requireNonNull(outputs.floorEntry(cut)).getValue();
    }

    public List<Step> steps() {
        return steps;
    }

    public Step step(long number) {
        return steps.get((int) number - 1);
    }

    public boolean isRemoved(Step step) {
        return removed.get(step.number());
    }

    public int removedSyncs() {
        return removed.cardinality();
    }

    Origin origin() {
        return origin;
    }

    Event.Create made(long inode) {
        return requireNonNull(inodes.get(inode));
    }

    int modeAt(long inode, int cut) {
        Map.Entry<Integer, Integer> change =
                modes.getOrDefault(inode, Collections.emptyNavigableMap()).floorEntry(cut);
        return change == null ? made(inode).mode() : change.getValue();
    }
}
