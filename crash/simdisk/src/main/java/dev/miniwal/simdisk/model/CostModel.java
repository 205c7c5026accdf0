package dev.miniwal.simdisk.model;

import java.time.Duration;
import java.util.Objects;

/**
 * What operations cost on the disk's virtual clock. Every figure that comes of it is modelled, not measured.
 *
 * <p>Reads and writes reach only the page cache and are free. A sync pays for the bytes that it carries out.
 *
 * @param name what to call the device in a report
 * @param syncLatency the fixed cost of each sync
 * @param bytesPerSecond the speed at which a sync writes dirty sectors
 * @param metadataCost the cost of making, renaming, deleting, truncating or reserving, and the extra cost of a sync
 *     that has a new size or newly written space to record
 */
public record CostModel(String name, Duration syncLatency, long bytesPerSecond, Duration metadataCost) {
    private static final long MIB = 1 << 20;

    /** Nothing takes any time. This is the default. */
    public static final CostModel FREE = new CostModel("free", Duration.ZERO, Long.MAX_VALUE, Duration.ZERO);

    /** A local NVMe drive. */
    public static final CostModel LOCAL_NVME =
            new CostModel("local NVMe", Duration.ofNanos(100_000), 2000 * MIB, Duration.ofNanos(50_000));

    /** An SSD at the far end of a data centre's network. */
    public static final CostModel NETWORK_SSD =
            new CostModel("network SSD", Duration.ofMillis(1), 125 * MIB, Duration.ofNanos(500_000));

    /** A cloud disk that is throttled to 5 MiB/s. */
    public static final CostModel SMALL_CLOUD_DISK =
            new CostModel("small cloud disk", Duration.ofMillis(2), 5 * MIB, Duration.ofMillis(1));

    /** Refuses a negative cost and a speed that is not positive. */
    public CostModel {
        Objects.requireNonNull(name, "name");
        if (syncLatency.isNegative() || metadataCost.isNegative()) {
            throw new IllegalArgumentException(
                    "a cost cannot be negative: sync latency " + syncLatency + ", metadata cost " + metadataCost);
        }
        if (bytesPerSecond <= 0) {
            throw new IllegalArgumentException("bytesPerSecond must be positive, not " + bytesPerSecond);
        }
    }

    @Override
    public String toString() {
        return name + " (modelled)";
    }
}
