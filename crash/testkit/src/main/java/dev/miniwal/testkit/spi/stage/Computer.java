package dev.miniwal.testkit.spi.stage;

import dev.miniwal.simdisk.model.Survival;
import java.util.LinkedHashMap;
import java.util.Map;

/** One machine of a stage, with power of its own: its disk, its faults, and the databases on it. */
final class Computer {
    static final String FIRST_DIRECTORY = "data";

    final String name;
    final World world;
    final Mishaps mishaps;
    final Journal journal;
    final Map<String, StagedServer> servers = new LinkedHashMap<>();

    /** The directory in use. */
    String directory = FIRST_DIRECTORY;

    Computer(String name, World world, boolean explaining) {
        this.name = name;
        this.world = world;
        this.mishaps = new Mishaps(world.disk());
        this.journal = new Journal(world.disk(), explaining);
    }

    void kill(StagedServer victim) {
        if (servers.values().stream().allMatch(server -> server.equals(victim) || !server.isRunning())) {
            world.disk().halt();
            noticeCrash();
        } else {
            victim.abandon();
        }
    }

    void cutPower(Survival survival) {
        halt();
        world.disk().cutPower(survival);
        journal.powerWasCut();
    }

    void noticeCrash() {
        if (world.disk().isDown()) {
            servers.values().forEach(StagedServer::abandon);
            world.disk().restart();
            if (mishaps.takePowerCut()) {
                journal.powerWasCut();
            }
        }
    }

    void halt() {
        world.disk().halt();
        servers.values().forEach(StagedServer::abandon);
    }
}
