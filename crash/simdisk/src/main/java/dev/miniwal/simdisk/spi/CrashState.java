package dev.miniwal.simdisk.spi;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.internal.machine.Machine;
import dev.miniwal.simdisk.internal.nio.SimFileSystem;
import dev.miniwal.simdisk.internal.store.Aftermath;
import dev.miniwal.simdisk.internal.store.Piece;
import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Operation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** One state that a power cut can leave. Immutable. */
public final class CrashState {
    private final SimDisk before;
    private final Aftermath aftermath;
    private final long fingerprint;

    /** The operations that were chosen to be lost. Others may have had to go with them. */
    private final Predicate<Operation> chosen;

    CrashState(SimDisk before, Aftermath aftermath) {
        this(before, aftermath, operation -> true);
    }

    private CrashState(SimDisk before, Aftermath aftermath, Predicate<Operation> chosen) {
        this.before = before;
        this.aftermath = aftermath;
        this.chosen = chosen;
        this.fingerprint = aftermath.fingerprint();
    }

    /** A new disk in this state, which is up, and all of it durable. */
    public SimDisk disk() {
        SimDisk disk = before.fork();
        Machine machine = SimFileSystem.machineOf(disk.root());
        synchronized (machine) {
            machine.become(aftermath);
        }
        return disk;
    }

    /** A 61-bit hash of all paths and their bytes. It is the same for like states, of whatever cut or disk. */
    public long fingerprint() {
        return fingerprint;
    }

    /** What the cut undid, oldest first. After {@link #fewestLosses}, only what the failure needs. */
    public List<Loss> losses() {
        List<Loss> all = aftermath.losses();
        List<Loss> needed = all.stream()
                .filter(loss -> loss.kind() == Loss.Kind.SYNC_FAILED || chosen.test(loss.operation()))
                .toList();
        return needed.isEmpty() ? all : needed;
    }

    /**
     * Gives the lost operations back for as long as a check still fails. It is taken to fail on this state, and is
     * asked about no state twice.
     */
    public CrashState fewestLosses(Predicate<CrashState> fails) {
        List<Piece> pieces = aftermath.lostPieces();
        List<Long> lost = pieces.stream()
                .map(piece -> piece.operation().number())
                .distinct()
                .sorted()
                .toList();
        Map<Long, Boolean> verdicts = new HashMap<>(Map.of(fingerprint, true));
        return losingOnly(pieces, Fewest.of(lost, fewer -> {
            CrashState state = losingOnly(pieces, fewer);
            return verdicts.computeIfAbsent(state.fingerprint, key -> fails.test(state));
        }));
    }

    private CrashState losingOnly(List<Piece> pieces, List<Long> operations) {
        Set<Long> numbers = Set.copyOf(operations);
        Predicate<Operation> lost = operation -> numbers.contains(operation.number());
        return new CrashState(
                before,
                aftermath.losing(pieces.stream()
                        .filter(piece -> lost.test(piece.operation()))
                        .toList()),
                lost);
    }
}
