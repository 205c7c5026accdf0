package dev.miniwal.recorder.internal.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.recorder.internal.format.Event.Extent;
import dev.miniwal.recorder.internal.format.RecordingFile;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.spi.Data;
import dev.miniwal.simdisk.spi.InodeDisk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Plays a recording's file once, from its start to its end. */
public final class Player {
    private final RecordingFile file;
    private final InodeDisk disk;
    private final Map<Long, Event.Create> inodes = new HashMap<>();

    /** One object for each block, so that its hash is worked out once. */
    private final Map<Extent, Data> blocks = new HashMap<>();

    private int played;

    public Player(RecordingFile file, Profile profile) {
        this.file = file;
        this.disk = InodeDisk.empty(profile);
        inodes.put(
                InodeDisk.ROOT,
                new Event.Create(
                        InodeDisk.ROOT,
                        Event.Name.NONE,
                        Event.Type.DIRECTORY,
                        file.origin().mode(),
                        ""));
    }

    /** The consumer hears of each step after the start, while the disk is still without it. */
    public void play(Consumer<Step> beforeEach) {
        file.forEach((process, event) -> {
            Step step = new Step(process.isEmpty() ? 0 : ++played, process, event, dataOf(event));
            if (step.number() == 1) {
                disk.syncEverything(0);
            }
            if (step.number() > 0) {
                beforeEach.accept(step);
            }
            if (event instanceof Event.Create create) {
                inodes.put(create.inode(), create);
            }
            step.playOn(disk);
        });
    }

    public InodeDisk disk() {
        return disk;
    }

    /** How each inode was made. */
    public Map<Long, Event.Create> inodes() {
        return inodes;
    }

    private Data dataOf(Event event) {
        if (event instanceof Event.Write write) {
            return join(write.data());
        } else if (event instanceof Event.Output output) {
            return join(output.data());
        }
        return event instanceof Event.Create link && link.type() == Event.Type.SYMLINK
                ? Data.wrap(UTF_8.encode(link.target()))
                : Data.EMPTY;
    }

    public Data join(List<Extent> extents) {
        return extents.stream().map(this::bytesOf).reduce(Data::append).orElse(Data.EMPTY);
    }

    private Data bytesOf(Extent extent) {
        if (extent.source() == Extent.STORED) {
            return blocks.computeIfAbsent(extent, stored -> Data.wrap(file.stored(stored)));
        }
        return extent.source() == Extent.ZEROS
                ? Data.zeros(extent.length())
                : disk.content(extent.source()).slice(extent.position(), extent.length());
    }
}
