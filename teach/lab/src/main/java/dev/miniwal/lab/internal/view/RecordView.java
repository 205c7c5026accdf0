package dev.miniwal.lab.internal.view;

import dev.miniwal.database.spi.TableRecords;
import dev.miniwal.wal.LogRecord;

/** A record as one line. */
public record RecordView(long start, long xid, String type, String description, int length, int imageLength) {
    private static final int LONGEST_DESCRIPTION = 300;

    static RecordView of(LogRecord bare) {
        LogRecord record = TableRecords.describe(bare);
        String words = record.description();
        return new RecordView(
                record.start().value(),
                record.xid(),
                record.typeName(),
                words.length() > LONGEST_DESCRIPTION ? words.substring(0, LONGEST_DESCRIPTION) + "..." : words,
                record.totalLength(),
                record.imageLength());
    }
}
