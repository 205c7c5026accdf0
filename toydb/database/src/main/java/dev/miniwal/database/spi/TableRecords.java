package dev.miniwal.database.spi;

import dev.miniwal.database.internal.table.Keys;
import dev.miniwal.storage.spi.DescribedRecord;
import dev.miniwal.wal.LogRecord;
import java.util.HexFormat;

/** Puts the tables' log records into words, for whoever shows a log. */
public final class TableRecords {
    private TableRecords() {}

    /** A table's record gets words such as "insert into accounts, key 7". Any other is returned as it is. */
    public static LogRecord describe(LogRecord record) {
        return DescribedRecord.of(record, Keys::describe);
    }

    /** A key's values, or its bytes in hex where it has none, as the catalog's do not. */
    public static String describeKey(byte[] key) {
        try {
            return Keys.describe(key);
        } catch (RuntimeException notOfValues) {
            return "\\x" + HexFormat.of().formatHex(key);
        }
    }
}
