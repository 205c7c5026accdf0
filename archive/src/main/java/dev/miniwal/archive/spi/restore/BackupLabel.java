package dev.miniwal.archive.spi.restore;

import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Platform;
import dev.miniwal.host.spi.TextFiles;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.format.LogLayout;
import java.nio.file.Files;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The file that tells a copy where to start its recovery. The copy's control file cannot, as it may have been copied
 * after a later checkpoint than some of the data.
 *
 * <p>It lies in the data directory while a backup runs, so that any plain copy has it. That original must not take it
 * for its own after a crash, so the label there also says where it was written.
 *
 * @param runningIn the original's real path and inode; empty in the text that is handed to the user
 */
public record BackupLabel(long redoLsn, long checkpointLsn, int timeline, String runningIn) {
    public static BackupLabel forLatestCheckpoint(ControlData control, Disk disk, RestoreFiles files) {
        return new BackupLabel(
                control.redoLsn(),
                control.recorded().startLsn(),
                control.checkpoint().timeline(),
                placeOf(disk, files));
    }

    static Optional<BackupLabel> read(Disk disk, RestoreFiles files) {
        if (!disk.exists(files.backupLabel())) {
            return Optional.empty();
        }
        String text = TextFiles.decode(disk.read(files.backupLabel()), files.backupLabel());
        Function<String, String> required = pattern -> field(text, pattern)
                .orElseThrow(() -> new WalException("\"" + files.backupLabel()
                        + "\" is damaged: it has no valid line for " + pattern.substring(0, pattern.indexOf(':'))));
        String lsn = "(\\p{XDigit}{1,8}/\\p{XDigit}{1,8})( .*)?";
        return Optional.of(new BackupLabel(
                Lsn.parse(required.apply("START WAL LOCATION: " + lsn)).value(),
                Lsn.parse(required.apply("CHECKPOINT LOCATION: " + lsn)).value(),
                Integer.parseInt(required.apply("START TIMELINE: ([1-9]\\d{0,8})\\s*")),
                field(text, "RUNNING IN: (.*)").orElse("")));
    }

    private static Optional<String> field(String text, String pattern) {
        return text.lines()
                .map(Pattern.compile(pattern)::matcher)
                .filter(Matcher::matches)
                .map(line -> line.group(1))
                .findFirst();
    }

    private static String placeOf(Disk disk, RestoreFiles files) {
        return disk.perform("look up", files.control(), () -> {
            // A backup is often restored to the original's path. Its files are new ones all the same.
            String identity = "";
            if (files.root().getFileSystem().supportedFileAttributeViews().contains("unix")) {
                identity = ", inode " + Files.getAttribute(files.control(), "unix:ino");
            } else if (Platform.of(files.root()) == Platform.WINDOWS) {
                identity = ", created " + Files.getAttribute(files.control(), "creationTime");
            }
            return files.root().toRealPath().toString().replaceAll("\\R", " ") + identity;
        });
    }

    boolean isInACopy(Disk disk, RestoreFiles files) {
        return !runningIn.equals(placeOf(disk, files));
    }

    public BackupLabel forCopies() {
        return new BackupLabel(redoLsn, checkpointLsn, timeline, "");
    }

    public String format(LogLayout layout, String title) {
        return "START WAL LOCATION: " + Lsn.format(redoLsn) + " (file "
                + layout.fileName(timeline, layout.segmentOf(redoLsn)) + ")\n"
                + "CHECKPOINT LOCATION: " + Lsn.format(checkpointLsn) + "\n"
                + "LABEL: " + title + "\n"
                + "START TIMELINE: " + timeline + "\n"
                + (runningIn.isEmpty() ? "" : "RUNNING IN: " + runningIn + "\n");
    }
}
