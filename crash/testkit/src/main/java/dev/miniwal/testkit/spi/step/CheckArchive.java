package dev.miniwal.testkit.spi.step;

import dev.miniwal.engine.Engine;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.stage.StagedServer;
import dev.miniwal.wal.Lsn;
import java.util.List;

/** Waits for the archiver to catch up, and then judges what it has done. */
public record CheckArchive() implements Step {
    @Override
    public List<String> perform(Stage stage) {
        StagedServer server = stage.server();
        if (!server.isRunning()) {
            throw Failure.mistake("the database is not running, so its archive cannot be checked");
        }
        Engine engine = server.database().engine();
        String archive = engine.settings().show("archive_directory");
        if (archive.isEmpty() || engine.settings().show("archive_mode").equals("off")) {
            throw Failure.mistake("there is no archive to check; set archive_mode and archive_directory");
        }
        String current = engine.segments().nameOf(new Lsn(engine.flushLsn().value() - 1));
        if (!stage.world().await(server.archive()::isCaughtUp)) {
            throw server.stuck("the archiver to catch up");
        }
        server.archive()
                .check(archive, current, stage.world().setup().segmentMegabytes())
                .ifPresent(violation -> {
                    throw new Failure(violation);
                });
        return List.of("the archive is complete");
    }

    @Override
    public String toString() {
        return "check archive";
    }
}
