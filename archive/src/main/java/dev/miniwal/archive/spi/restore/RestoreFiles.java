package dev.miniwal.archive.spi.restore;

import java.nio.file.Path;

/** The names in a data directory that backups and restores use. */
public record RestoreFiles(Path root, Path wal, Path control, Path lock) {
    public Path backupLabel() {
        return root.resolve("backup_label");
    }

    public Path recoverySignal() {
        return root.resolve("recovery.signal");
    }

    public Path standbySignal() {
        return root.resolve("standby.signal");
    }

    /** Says that {@code pg_wal} holds log from a stream. */
    public Path streamed() {
        return root.resolve("miniwal.streamed");
    }
}
