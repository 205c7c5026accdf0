package dev.miniwal.wal.spi.format;

import java.util.List;

/**
 * The ids that say whose a record is. The log does not understand most records: it hands each to its owner, the
 * resource manager, to be repeated.
 *
 * <p>PostgreSQL lists them in {@code rmgrlist.h}. Most are known here by name only, so that its logs can be dumped.
 */
public final class ResourceManagers {
    public static final int XLOG = 0;
    public static final int TRANSACTION = 1;
    public static final int LOGICAL_MESSAGE = 21;

    /** The first custom id, which the engine takes for records of the types that its user registers. */
    public static final int NAMED = 128;

    public static final int LAST_CUSTOM = 255;

    private static final List<String> BUILT_IN = List.of(("XLOG Transaction Storage CLOG Database Tablespace"
                    + " MultiXact RelMap Standby Heap2 Heap Btree Hash Gin Gist Sequence SPGist BRIN CommitTs"
                    + " ReplicationOrigin Generic LogicalMessage")
            .split(" "));

    private ResourceManagers() {}

    public static boolean isValid(int id) {
        return id < BUILT_IN.size() || id >= NAMED;
    }

    public static String name(int id) {
        return id < BUILT_IN.size() ? BUILT_IN.get(id) : "custom" + id;
    }
}
