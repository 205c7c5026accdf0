package dev.miniwal.cli.internal.experiment.rig;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.experiment.result.Figures;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.EngineBuilder;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.CostModel;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.wal.host.Environment;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A simulated disk with a price on each operation. It serves one at a time, and the processor costs nothing. */
public final class ModelledDisk implements Testbed {
    /** By the names that {@code --disk} takes. */
    public static final Map<String, Supplier<Testbed>> PRESETS = Map.of(
            "local-nvme", () -> new ModelledDisk(CostModel.LOCAL_NVME, Profile.STRICT),
            "network-ssd", () -> new ModelledDisk(CostModel.NETWORK_SSD, Profile.STRICT),
            "small-cloud-disk", () -> new ModelledDisk(CostModel.SMALL_CLOUD_DISK, Profile.STRICT),
            "copy-on-write", () -> new ModelledDisk(CostModel.NETWORK_SSD, Profile.COW));

    private final CostModel costs;
    private final Profile profile;
    private long seed;

    private ModelledDisk(CostModel costs, Profile profile) {
        this.costs = costs;
        this.profile = profile;
    }

    @Override
    public boolean copiesOnWrite() {
        return profile == Profile.COW;
    }

    @Override
    public String description() {
        return (copiesOnWrite() ? "copy-on-write on " : "") + costs + ": "
                + Figures.round(Figures.millis(costs.syncLatency().toNanos())) + " ms a sync, "
                + Figures.round(Figures.mebibytes(costs.bytesPerSecond())) + " MiB/s";
    }

    @Override
    public boolean isModelled() {
        return true;
    }

    @Override
    public void requireSpace(long bytes) {
        long heap = Runtime.getRuntime().maxMemory();
        if (heap < bytes) {
            throw new Refusal("the modelled disk needs " + (bytes >> 20) + " MB of memory, and Java has " + (heap >> 20)
                    + " MB; choose a smaller --wal-segsize, or raise -Xmx in JAVA_TOOL_OPTIONS");
        }
    }

    @Override
    public <T> T run(UnaryOperator<EngineBuilder> setup, Function<Engine, T> trial) {
        seed++;
        Environment seeded = Environment.seeded(seed);
        DiskTime time = new DiskTime(seeded.scheduler());
        SimDisk disk = SimDisk.create(seed, profile);
        disk.setCostModel(costs);
        disk.beforeEachOperation(time::occupyDisk);
        Engine engine = setup.apply(Engine.builder(disk.root().resolve("data")))
                .environment(new Environment(time, seeded.clock(), seeded.random()))
                .open();
        try {
            return trial.apply(engine);
        } finally {
            engine.abandon();
        }
    }

    @Override
    public void close() {}
}
