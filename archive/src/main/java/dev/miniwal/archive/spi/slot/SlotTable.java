package dev.miniwal.archive.spi.slot;

import static java.util.Objects.requireNonNull;

import dev.miniwal.checkpointer.SlotException;
import dev.miniwal.checkpointer.SlotException.Reason;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.host.Scheduler;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * All slots. Every change is durable before it shows, so that a checkpoint never frees log on the strength of an
 * advance that a crash could undo. Safe for any thread.
 */
public final class SlotTable {
    private static final EventLog LOG = EventLog.of(SlotTable.class);
    private static final Pattern NAME = Pattern.compile("[a-z0-9_]{1,63}");

    private final Disk disk;
    private final Path directory;
    private final Mutex changeLock;
    private final Map<String, Slot> slots = new ConcurrentSkipListMap<>();
    private final Set<String> followed = ConcurrentHashMap.newKeySet();

    /** These have no file. */
    private final Set<String> temporary = ConcurrentHashMap.newKeySet();

    /** Reads the slots, and changes nothing. */
    public static SlotTable read(Disk disk, Scheduler scheduler, Path directory) {
        return new SlotTable(disk, scheduler, directory);
    }

    private SlotTable(Disk disk, Scheduler scheduler, Path directory) {

        this.disk = disk;
        this.directory = directory;
        this.changeLock = new Mutex(scheduler);
        if (disk.exists(directory)) {
            disk.list(directory).stream()
                    .filter(NAME.asMatchPredicate())
                    .forEach(name -> slots.put(name, Slot.read(disk, directory.resolve(name))));
        }
    }

    /** A killed process may have changed a slot and not synced its name. */
    public void syncWhatWasFound() {
        if (disk.exists(directory)) {
            disk.syncDirectory(directory);
        }
    }

    /** In order of name. */
    public List<Slot> all() {
        return List.copyOf(slots.values());
    }

    public boolean isTemporary(String name) {
        return temporary.contains(name);
    }

    public boolean isFollowed(String name) {
        return followed.contains(name);
    }

    /** {@code first} is asked under the lock, so that no checkpoint passes between its answer and the slot. */
    public Slot create(String name, int limit, boolean isTemporary, Supplier<Slot> first) {
        return locked(() -> {
            if (!NAME.matcher(name).matches()) {
                throw new SlotException(
                        Reason.BAD_NAME, name, "needs a name of 1 to 63 lower-case letters, digits and underscores");
            } else if (slots.containsKey(name)) {
                throw new SlotException(Reason.EXISTS, name, "already exists");
            } else if (slots.size() >= limit) {
                throw new SlotException(
                        Reason.TOO_MANY, name, "would be one more than max_replication_slots (" + limit + ")");
            }
            if (isTemporary) {
                temporary.add(name);
            } else {
                disk.createDirectories(directory);
                disk.syncDirectory(requireNonNull(directory.getParent()));
            }
            return save(first.get());
        });
    }

    public Slot advance(String name, long lsn) {
        return locked(() -> {
            Slot slot = unlost(name);
            if (!slot.keepsLog()) {
                throw new SlotException(Reason.UNUSED, name, "cannot be advanced, as it has never reserved log");
            } else if (lsn < slot.restartLsn()) {
                throw new SlotException(
                        Reason.BACKWARDS,
                        name,
                        "cannot go back to " + Lsn.format(lsn) + " from " + Lsn.format(slot.restartLsn()));
            }
            return lsn == slot.restartLsn() ? slot : save(new Slot(name, lsn, false));
        });
    }

    /** Moves a slot for its reader of commits. */
    public void confirm(String name, long restartLsn, Slot.Commits commits) {
        locked(() -> {
            Slot slot = new Slot(name, Math.max(restartLsn, unlost(name).restartLsn()), false, Optional.of(commits));
            return slot.equals(find(name)) ? slot : save(slot);
        });
    }

    public void drop(String name) {
        locked(() -> {
            requireIdle(find(name));
            if (!temporary.remove(name)) {
                disk.delete(directory.resolve(name));
                disk.syncDirectory(directory);
            }
            return requireNonNull(slots.remove(name));
        });
    }

    /** Gives the slot to one reader, and makes it what {@code reserved} gives if it kept no log. */
    public Slot follow(String name, Supplier<Slot> reserved) {
        return locked(() -> {
            Slot found = requireIdle(unlost(name));
            Slot slot = found.keepsLog() ? found : save(reserved.get());
            followed.add(name);
            return slot;
        });
    }

    public void unfollow(String name) {
        followed.remove(name);
    }

    /** Marks the slots that want log below a position as lost, and returns the lowest position that others keep. */
    public long loseBelow(long lsn, String why) {
        return locked(() -> {
            for (Slot slot : all()) {
                if (slot.keepsLog() && slot.restartLsn() < lsn) {
                    LOG.warn(
                            "replication slot \"{}\" at {} is lost: {}",
                            slot.name(),
                            Lsn.format(slot.restartLsn()),
                            why);
                    save(new Slot(slot.name(), slot.restartLsn(), true));
                }
            }
            return all().stream()
                    .filter(Slot::keepsLog)
                    .mapToLong(Slot::restartLsn)
                    .min()
                    .orElse(Long.MAX_VALUE);
        });
    }

    /** Finds a slot, and throws if there is none or it is lost. */
    public Slot unlost(String name) {
        Slot slot = find(name);
        if (slot.lost()) {
            throw new SlotException(
                    Reason.LOST,
                    name,
                    "is lost: the log from " + Lsn.format(slot.restartLsn())
                            + " on was not kept for it; drop it, and start again from a fresh copy of the state");
        }
        return slot;
    }

    private Slot find(String name) {
        Slot slot = slots.get(name);
        if (slot == null) {
            throw new SlotException(Reason.MISSING, name, "does not exist");
        }
        return slot;
    }

    private Slot requireIdle(Slot slot) {
        if (isFollowed(slot.name())) {
            throw new SlotException(Reason.IN_USE, slot.name(), "is being followed by a reader");
        }
        return slot;
    }

    private Slot save(Slot slot) {
        if (!temporary.contains(slot.name())) {
            disk.replace(directory.resolve(slot.name()), slot.encode());
        }
        slots.put(slot.name(), slot);
        return slot;
    }

    private <T> T locked(Supplier<T> change) {
        changeLock.lock();
        try {
            return change.get();
        } finally {
            changeLock.unlock();
        }
    }
}
