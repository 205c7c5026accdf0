package dev.miniwal.lab.internal.view;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.spi.standby.ReplayControl;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.stage.StagedServer;
import dev.miniwal.wal.Lsn;
import java.util.List;

/**
 * One of several databases that stream to each other. Positions are bare LSNs, and 0 while it is down.
 *
 * @param flushed how far its disk holds the log
 * @param visible how far its queries see: the same on a primary, and what is replayed on a standby
 */
public record MachineView(String name, boolean inUse, Role role, long flushed, long visible) {
    public enum Role {
        PRIMARY,
        STANDBY,
        DOWN
    }

    /** None until there is a second machine. */
    static List<MachineView> of(Stage stage, boolean hasSeveral) {
        return stage.servers().stream()
                .filter(any -> hasSeveral)
                .map(server -> of(server, server.equals(stage.server())))
                .toList();
    }

    private static MachineView of(StagedServer server, boolean inUse) {
        if (!server.isRunning()) {
            return new MachineView(server.host(), inUse, Role.DOWN, 0, 0);
        }
        Engine engine = server.database().engine();
        if (!engine.isInRecovery()) {
            return new MachineView(
                    server.host(),
                    inUse,
                    Role.PRIMARY,
                    engine.flushLsn().value(),
                    engine.flushLsn().value());
        }
        long replayed = engine.replayLsn().orElseThrow().value();
        long received = server.database()
                .replication()
                .replay()
                .flatMap(ReplayControl::receivedLsn)
                .map(Lsn::value)
                .orElse(0L);
        return new MachineView(server.host(), inUse, Role.STANDBY, Math.max(received, replayed), replayed);
    }
}
