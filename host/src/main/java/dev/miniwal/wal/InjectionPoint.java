package dev.miniwal.wal;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The steps where order matters. A test can hold a thread at one, make it fail there, or be told that it passed. */
public enum InjectionPoint {
    INSERT_BEFORE_COPY("space is reserved and the record is not yet copied; an error stops the engine"),
    FLUSH_BEFORE_SYNC("the log is written and not yet synced; an error stops the engine"),
    COMMIT_BEFORE_FLUSH("COMMIT is inserted and not yet flushed; an error stops the engine"),
    COMMIT_BEFORE_MARK("COMMIT is flushed and not yet marked in the state; an error stops the engine"),
    CREATE_BEFORE_INSTALL("a new segment is synced and still has its temporary name"),
    CREATE_BEFORE_SYNC("new segments have their names and pg_wal is not yet synced"),
    FALLBACK_BEFORE_SYNC("the writer is beyond the frontier and has not yet synced; an error stops the engine"),
    CHECKPOINT_BEFORE_SAVE("the redo point is fixed and the state is not yet saved"),
    CHECKPOINT_BEFORE_CONTROL("the checkpoint record is flushed and the control file is not yet updated"),
    CHECKPOINT_BEFORE_OLD_WAL_REMOVAL("the control file is updated and old segments are still there"),
    RECYCLE_BEFORE_SYNC("old segments are renamed or deleted, and pg_wal is not yet synced"),
    ARCHIVE_BEFORE_DONE("a file is in the archive and is still marked as ready"),
    PROMOTE_BEFORE_SYNC(
            "the old timeline's future segments are deleted and pg_wal is not yet synced; an error stops the engine"),
    TRIM_BEFORE_UNLINK("the frontier is lowered and the segment is not yet deleted; no name can change meanwhile");

    /** What a thread does when it reaches an attached point. */
    public enum Action {
        /** Stays there until the point is woken or detached. */
        WAIT,

        /** Fails with a {@link WalException}. */
        ERROR,

        /** Logs that it passed, and tells the {@link WalListener}. */
        NOTICE
    }

    private final String description;

    InjectionPoint(String description) {
        this.description = description;
    }

    /** Finds a point by the name that SQL uses, such as {@code recycle-before-sync}. */
    public static Optional<InjectionPoint> named(String name) {
        return Arrays.stream(values())
                .filter(point -> point.toString().equals(name))
                .findFirst();
    }

    /** What has and has not happened at this point. */
    public String description() {
        return description;
    }

    /** The name that SQL uses. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
