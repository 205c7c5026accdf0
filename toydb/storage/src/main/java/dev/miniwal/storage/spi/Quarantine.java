package dev.miniwal.storage.spi;

import dev.miniwal.storage.internal.row.Leftovers;
import dev.miniwal.storage.internal.row.TreeRow;
import dev.miniwal.storage.internal.transaction.MvccSnapshot;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.storage.spi.error.StorageException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Stands between one transaction and a table that a salvage left ahead of the log. Its pages are from different
 * moments, so a search may miss rows and find no fault. It can be read out, dropped or truncated, and nothing else.
 */
final class Quarantine {
    private final Tree tree;
    private final MvccSnapshot now;
    private final SalvagedRows allowed;

    private @Nullable Leftovers leftovers;

    Quarantine(Tree tree, MvccSnapshot now, SalvagedRows allowed) {
        this.tree = tree;
        this.now = now;
        this.allowed = allowed;
    }

    static String describe(String table) {
        return "table \"" + table + "\" is ahead of the log that a salvage kept, and may have lost rows";
    }

    StorageException refusal() {
        return new StorageException(
                "XX001",
                describe(tree.name()),
                "Set salvaged_rows to committed or all to read what is left. Then drop or truncate the table.");
    }

    Iterator<TreeRow> rows(byte[] from, byte @Nullable [] to) {
        if (leftovers == null) {
            leftovers = switch (allowed) {
                case NONE -> throw refusal();
                case COMMITTED -> Leftovers.committed(tree, now);
                case ALL -> Leftovers.newest(tree, now);
            };
        }
        return leftovers.rows(from, to).iterator();
    }
}
