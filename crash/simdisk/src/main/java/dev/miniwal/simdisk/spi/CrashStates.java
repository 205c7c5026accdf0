package dev.miniwal.simdisk.spi;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.internal.nio.SimFileSystem;
import dev.miniwal.simdisk.internal.store.Aftermath;
import dev.miniwal.simdisk.internal.store.Fate;
import dev.miniwal.simdisk.internal.store.Unsynced;
import dev.miniwal.simdisk.internal.store.Volume;
import dev.miniwal.simdisk.model.Operation;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The states that a power cut could leave at one moment. It is immutable, so the disk may go on, and threads may share it. */
public final class CrashStates {
    private final SimDisk snapshot;
    private final Volume volume;

    private CrashStates(SimDisk snapshot) {
        this.snapshot = snapshot;
        this.volume = SimFileSystem.machineOf(snapshot.root()).volume();
    }

    /** Those of a cut now. It costs a fork. */
    public static CrashStates of(SimDisk disk) {
        return new CrashStates(disk.fork());
    }

    /** The operations that a cut could undo, oldest first. */
    public List<Operation> unsynced() {
        return new Unsynced(volume).operations();
    }

    /**
     * The states that find most bugs, each once, and worked out only when asked for. First nothing is lost, then
     * everything, then names are without their data. Then each file, and each operation, is lost alone and kept alone,
     * with each prefix of the operations. Last come torn writes. The order does not depend on a seed.
     */
    public Stream<CrashState> telling() {
        Set<Long> seen = new HashSet<>();
        return new Unsynced(volume)
                .telling().stream()
                        .map(lost -> left(new Fate.Chosen(lost.get())))
                        .filter(state -> seen.add(state.fingerprint()));
    }

    /** Every distinct state, unless there are more than the limit. */
    public Optional<List<CrashState>> all(int limit) {
        try {
            return Optional.of(Aftermath.ofFrozen(volume, new Fate.Every(limit)).stream()
                    .map(state -> new CrashState(snapshot, state))
                    .toList());
        } catch (IllegalStateException tooMany) {
            return Optional.empty();
        }
    }

    /** One state, picked at random. */
    public CrashState seeded(long seed) {
        return left(new Fate.Seeded(new SplittableRandom(seed)));
    }

    private CrashState left(Fate fate) {
        return new CrashState(snapshot, Aftermath.ofFrozen(volume, fate).get(0));
    }
}
