package dev.miniwal.wal;

/**
 * Collects the parts of one record and inserts it, without allocating. It keeps references to the arrays that it is
 * given, so they must not change until {@link #insert()} returns. One thread uses it at a time.
 *
 * <p>To log a change to a page: lock the page, change it, insert the record, store the returned LSN in the page, and
 * only then unlock it. If such a record cannot be inserted, the engine stops, since the change cannot be undone.
 */
public interface RecordBuilder {
    /** The longest record, with all its headers: 128 MB. */
    int MAX_RECORD_BYTES = 128 << 20;

    /** The most pages that one record can change. */
    int MAX_PAGES = 33;

    /** Appends to the record's main data. */
    RecordBuilder data(byte[] bytes, int offset, int length);

    /**
     * Adds a page that the record changes. If this is its first change since the latest checkpoint began, and
     * {@code full_page_writes} is on, the record holds an image of it in place of its {@link #pageData}.
     *
     * @param content the 8192 bytes of the page after the change
     * @param pageLsn the end of the last record that changed the page before this one
     */
    RecordBuilder page(int relation, int blockNumber, byte[] content, long pageLsn);

    /** Says which bytes of the latest page are unused. An image leaves them out, and restores them as zeros. */
    RecordBuilder hole(int offset, int length);

    /** Logs an image of the latest page, whatever its LSN and the settings. */
    RecordBuilder forceImage();

    /** Says that redo builds the latest page from nothing, so that it needs no image. */
    RecordBuilder initializesPage();

    /** Sets what redo needs to repeat the change to the latest page: at most 65,535 bytes. */
    RecordBuilder pageData(byte[] bytes, int offset, int length);

    /**
     * Puts the record into the log's buffers. It is not durable until the log is flushed past it.
     *
     * @return the record's end LSN
     * @throws RecordTooLargeException if it is longer than {@link #MAX_RECORD_BYTES}
     * @throws EngineStoppedException if the engine has stopped
     */
    long insert();
}
