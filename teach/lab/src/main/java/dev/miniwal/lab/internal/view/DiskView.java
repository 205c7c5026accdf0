package dev.miniwal.lab.internal.view;

import dev.miniwal.engine.ControlInfo;
import dev.miniwal.engine.DataDirectory;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.format.LogLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A data directory's log, from its files alone. */
public record DiskView(
        int segmentSize, int timeline, long redo, boolean shutDown, Reach reach, List<SegmentView> files) {
    /**
     * How far a recovery would get.
     *
     * @param end null if the log is in an archive, where this does not look
     * @param refused whether it would take the end for damage, and not start
     */
    public record Reach(@Nullable Long end, boolean refused, String reason) {
        static Reach of(DataDirectory directory) {
            try {
                DataDirectory.LogReport report = directory.verify(record -> {});
                return new Reach(report.end().value(), false, plainly(report.endReason()));
            } catch (DamagedLogException damage) {
                return new Reach(damage.lsn().value(), true, String.valueOf(damage.getMessage()));
            } catch (WalException elsewhere) {
                return new Reach(null, false, String.valueOf(elsewhere.getMessage()));
            }
        }
    }

    /** A log that ends with a segment needs no file after it, so the reader's "missing" would alarm for nothing. */
    static String plainly(String endReason) {
        return endReason.replace("the segment is missing", "there is no file for the next segment");
    }

    /** Null if the path is no data directory: not yet, or no longer. */
    static @Nullable DiskView of(Path path) {
        DataDirectory directory = DataDirectory.at(path);
        try {
            ControlInfo control = directory.control();
            return new DiskView(
                    control.segmentSize(),
                    control.timeline(),
                    control.redo().value(),
                    control.shutDown(),
                    Reach.of(directory),
                    SegmentView.allIn(path.resolve("pg_wal"), new LogLayout(control.segmentSize())));
        } catch (WalException | IOException unusable) {
            return null;
        }
    }
}
