package dev.miniwal.cli.internal.directory;

import dev.miniwal.cli.internal.DirectoryOption;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.engine.ControlInfo;
import dev.miniwal.engine.DataDirectory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Where {@code pg_controldata} has the same field, it has the same label, so that a script can read either. */
@Command(
        name = "controldata",
        header = "Show the control file.",
        description = "Shows where recovery would start. It changes nothing, and an engine may be running.",
        sortOptions = false)
public final class ControlDataCommand extends Subcommand {
    @Mixin
    DirectoryOption directory = new DirectoryOption();

    @Override
    public Integer call() {
        ControlInfo control = DataDirectory.at(directory.path()).control();
        long nextXid = control.nextTransactionId();
        field("Control file format version", control.formatVersion());
        field("Database system identifier", control.systemId());
        String running = control.minimumRecoveryPoint().isPresent() ? "in archive recovery" : "in production";
        field("Database cluster state", control.shutDown() ? "shut down" : running);
        field("Latest checkpoint location", control.checkpoint());
        field("Latest checkpoint's REDO location", control.redo());
        field("Latest checkpoint's REDO WAL file", control.redoSegment());
        field("Latest checkpoint's TimeLineID", control.timeline());
        field("Latest checkpoint's PrevTimeLineID", control.previousTimeline());
        field("Latest checkpoint's full_page_writes", control.fullPageWrites() ? "on" : "off");
        field("Latest checkpoint's NextXID", (nextXid >>> Integer.SIZE) + ":" + Integer.toUnsignedLong((int) nextXid));
        field("Time of latest checkpoint", control.checkpointTime());
        field("Bytes per WAL segment", control.segmentSize());
        field("Last opened for the state", control.stateName().isEmpty() ? "none" : control.stateName());
        control.minimumRecoveryPoint().ifPresent(lsn -> field("Minimum recovery ending location", lsn));
        control.salvagedAt().ifPresent(cut -> field("Cut by a salvage at", cut));
        return DONE;
    }

    private void field(String label, Object value) {
        out().format("%-37s %s%n", label + ":", value);
    }
}
