package dev.miniwal.lab.internal.view;

import dev.miniwal.database.internal.table.Keys;
import dev.miniwal.storage.spi.DescribedRecord;
import dev.miniwal.wal.LogRecord;

/** A record as one line. */
public record RecordView(long start, long xid, String type, String description, int length, int imageLength) {
    private static final int LONGEST_DESCRIPTION = 300;

    static RecordView of(LogRecord bare) {
        LogRecord record = DescribedRecord.of(bare, Keys::describe);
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
