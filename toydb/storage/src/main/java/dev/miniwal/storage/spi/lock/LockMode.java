package dev.miniwal.storage.spi.lock;

import java.util.List;

/** PostgreSQL's eight ways to lock a table. Each has a mark for every mode that it conflicts with, in their order. */
public enum LockMode {
    /** Reading. */
    ACCESS_SHARE(".......X"),
    /** Locking rows. */
    ROW_SHARE("......XX"),
    /** Writing rows. */
    ROW_EXCLUSIVE("....XXXX"),
    SHARE_UPDATE_EXCLUSIVE("...XXXXX"),
    SHARE("..XX.XXX"),
    /** Adding an index or a foreign key. */
    SHARE_ROW_EXCLUSIVE("..XXXXXX"),
    EXCLUSIVE(".XXXXXXX"),
    /** Dropping, replacing or altering. */
    ACCESS_EXCLUSIVE("XXXXXXXX");

    private static final List<LockMode> ALL = List.of(values());

    private final String conflicts;

    LockMode(String conflicts) {
        this.conflicts = conflicts;
    }

    public boolean conflictsWith(LockMode other) {
        return conflicts.charAt(ALL.indexOf(other)) == 'X';
    }
}
