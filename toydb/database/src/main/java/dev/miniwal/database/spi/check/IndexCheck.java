package dev.miniwal.database.spi.check;

import dev.miniwal.database.internal.ddl.Consistency;
import dev.miniwal.database.internal.session.Offline;
import dev.miniwal.storage.spi.StorageSession;
import java.util.List;

/** Compares each index with its table, for {@link dev.miniwal.storage.spi.StorageCheck}. It needs no engine. */
public final class IndexCheck {
    private IndexCheck() {}

    /** At most one for each table. */
    public static List<String> problems(StorageSession session) {
        return Consistency.problems(new Offline(session), false);
    }
}
