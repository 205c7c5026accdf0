package dev.miniwal.testkit.spi.explain;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Operation;
import java.util.List;
import java.util.function.Predicate;

/**
 * One power cut, with what led up to it.
 *
 * @param trace the operations before the cut, as far back as they were kept
 * @param losses those that it undid, oldest first
 */
public record Cut(List<Operation> trace, List<Loss> losses) {
    /** The disk's last cut. A trace must have been started, and source lines need {@link #recordCallers}. */
    public static Cut lastOf(SimDisk disk) {
        List<Operation> trace = disk.trace();
        int end = trace.size();
        while (end > 0 && trace.get(end - 1).kind() != Operation.Kind.POWER_CUT) {
            end--;
        }
        return new Cut(end == 0 ? trace : trace.subList(0, end - 1), disk.dropped());
    }

    /** Has the disk note who asks for each operation, looking past the engine's own wrappers. */
    public static void recordCallers(SimDisk disk) {
        disk.recordCallers(Disk.class.getPackageName() + ".");
    }

    /** The number of the last operation that began before the cut. */
    public long lastOperation() {
        return trace.isEmpty() ? 0 : trace.get(trace.size() - 1).number();
    }

    /** The same cut, with only some of its losses. */
    public Cut only(Predicate<Operation> wanted) {
        return new Cut(
                trace,
                losses.stream().filter(loss -> wanted.test(loss.operation())).toList());
    }
}
