package dev.miniwal.storage.spi;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.row.Row;
import dev.miniwal.storage.internal.row.RowReader;
import dev.miniwal.storage.internal.row.RowWriter;
import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.internal.transaction.Visibility;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.storage.spi.error.StorageException;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A relation in the hands of one transaction. */
final class OpenTable implements StoredTable {
    record Statement(Visibility view) implements Snapshot {
        @Override
        public void close() {
            view.close();
        }
    }

    private record Copy(Row row) implements StoredRow {
        @Override
        public byte[] key() {
            return row.key();
        }

        @Override
        public byte[] value() {
            return row.value();
        }

        @Override
        public boolean wasWrittenBy(Snapshot statement) {
            return row.wasWrittenBy(view(statement));
        }
    }

    final Relation relation;
    private final Tree tree;
    private final byte[] definition;
    private final Participant me;
    private final RowWriter writer;
    private final @Nullable Quarantine quarantine;

    OpenTable(Relation relation, byte[] definition, Participant me) {
        this(relation, definition, me, null);
    }

    OpenTable(Relation relation, byte[] definition, Participant me, @Nullable Quarantine quarantine) {
        this.quarantine = quarantine;
        this.relation = relation;
        this.tree = relation.tree();
        this.definition = definition;
        this.me = me;
        this.writer = new RowWriter(tree, me);
    }

    @Override
    public String name() {
        return tree.name();
    }

    @Override
    public int id() {
        return relation.id();
    }

    @Override
    public byte[] definition() {
        return definition;
    }

    @Override
    public @Nullable StoredRow get(Snapshot statement, byte[] key) {
        if (quarantine != null) {
            return scan(statement, key, Arrays.copyOf(key, key.length + 1)).next();
        }
        return copy(RowReader.get(tree, view(statement), key));
    }

    @Override
    public Scan scan(Snapshot statement, byte[] from, byte @Nullable [] to) {
        if (quarantine != null) {
            Iterator<Row> left = quarantine.rows(from, to);
            return () -> left.hasNext() ? copy(left.next()) : null;
        }
        RowReader reader = new RowReader(tree, view(statement), from, to);
        return () -> copy(reader.next());
    }

    @Override
    public boolean insert(Snapshot statement, byte[] key, byte[] value) {
        checkSizes(key, value);
        return writer().insert(view(statement), key, value);
    }

    @Override
    public @Nullable StoredRow insertOrLock(Snapshot statement, byte[] key, byte[] value) {
        checkSizes(key, value);
        return copy(writer().insertOrLock(view(statement), key, value));
    }

    @Override
    public @Nullable StoredRow lock(Snapshot statement, StoredRow seen) {
        Row newest = writer().lock(view(statement), row(seen));
        return row(seen).equals(newest) ? seen : copy(newest);
    }

    @Override
    public boolean update(Snapshot statement, StoredRow locked, byte[] key, byte[] value) {
        checkSizes(key, value);
        return writer().update(view(statement), row(locked), key, value);
    }

    @Override
    public void delete(Snapshot statement, StoredRow locked) {
        writer().delete(view(statement), row(locked));
    }

    @Override
    public long nextValue(int sequence) {
        requireSound();
        return relation.sequences().next(sequence, me.log());
    }

    @Override
    public void vacuum() {
        if (!isQuarantined()) {
            relation.pruner().vacuum(me);
        }
    }

    @Override
    public long sizeInBytes() {
        return (long) Page.SIZE * tree.latch().read(tree::blockCount);
    }

    void sweepAfter(long transactionId, boolean committed) {
        relation.pruner().sweepAfter(transactionId, committed, writer, me);
    }

    boolean isQuarantined() {
        return quarantine != null;
    }

    private RowWriter writer() {
        requireSound();
        return writer;
    }

    private void requireSound() {
        if (quarantine != null) {
            throw quarantine.refusal();
        }
    }

    private void checkSizes(byte[] key, byte[] value) {
        checkSize("key", key, MAX_KEY_BYTES);
        checkSize("row", value, MAX_VALUE_BYTES);
    }

    private void checkSize(String what, byte[] bytes, int limit) {
        if (bytes.length > limit) {
            throw new StorageException(
                    "54000",
                    "a " + what + " of " + bytes.length + " bytes is too long for table \"" + name()
                            + "\"; the limit is " + limit);
        }
    }

    private static Visibility view(Snapshot statement) {
        return ((Statement) statement).view;
    }

    private static Row row(StoredRow stored) {
        return ((Copy) stored).row;
    }

    private static @Nullable StoredRow copy(@Nullable Row row) {
        return row == null ? null : new Copy(row);
    }
}
