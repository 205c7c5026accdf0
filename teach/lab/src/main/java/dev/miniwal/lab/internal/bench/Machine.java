package dev.miniwal.lab.internal.bench;

import dev.miniwal.lab.internal.view.Camera;
import dev.miniwal.lab.internal.view.Frame;
import dev.miniwal.lab.spi.Limits;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.testkit.spi.scenario.Entry;
import dev.miniwal.testkit.spi.scenario.Verdict;
import dev.miniwal.testkit.spi.stage.Setup;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.stage.StagedServer;
import dev.miniwal.testkit.spi.step.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;

/** A stage that keeps its disk as each step left it. Only the thread that made it may play or close it. */
final class Machine implements AutoCloseable {
    private record Past(SimDisk disk, String directory) {}

    private final Stage stage;
    private final Camera camera;
    private final Limits limits;
    private final Map<SimDisk, DiskAllowance> allowances = new ConcurrentHashMap<>();
    private final Set<StagedServer> servers = new CopyOnWriteArraySet<>();
    private final List<Past> past = new CopyOnWriteArrayList<>();

    Machine(Setup setup, Map<String, String> overrides, Limits limits) {
        stage = new Stage(setup, overrides, true);
        camera = new Camera(stage);
        this.limits = limits;
    }

    Frame play(Entry entry) {
        servers.add(stage.server());
        allowances.computeIfAbsent(stage.world().disk(), disk -> new DiskAllowance(disk, limits));
        Verdict verdict = new Verdict(entry, Outcome.of(entry.step(), stage));
        allowances.values().forEach(DiskAllowance::check);
        Frame frame = camera.take(verdict);
        past.add(new Past(stage.world().disk().fork(), frame.directory()));
        return frame;
    }

    int stepsPlayed() {
        return past.size();
    }

    /** The data directory that was in use after a step, on a disk of the caller's own. */
    Path directoryAfter(int step) {
        Past then = past.get(step);
        return then.disk.fork().root().resolve(then.directory);
    }

    /** Makes the step under way fail soon: whatever it does meets either the disk or its engine's fuse. */
    void interrupt() {
        allowances.keySet().forEach(SimDisk::halt);
        for (StagedServer server : servers) {
            try {
                if (server.isRunning()) {
                    server.database().abandon();
                }
            } catch (RuntimeException notFromThisThread) {
                // The fuse blows first. The rest is refused to a thread outside the scheduler, and left to close().
            }
        }
    }

    @Override
    public void close() {
        stage.close();
    }
}
