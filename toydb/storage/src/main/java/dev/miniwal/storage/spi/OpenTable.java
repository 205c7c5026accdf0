package dev.miniwal.storage.spi;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.row.RowReader;
import dev.miniwal.storage.internal.row.RowWriter;
import dev.miniwal.storage.internal.row.TreeRow;
import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.internal.transaction.Visibility;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.storage.spi.error.StorageException;
import dev.miniwal.storage.spi.lock.RowLock;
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

    private record Copy(TreeRow row, Participant reader) implements StoredRow {
        @Override
        public boolean isNewerThanTransaction() {
            return reader.hasMissed(row.xmin());
        }

        @Override
        public boolean isSameVersion(@Nullable StoredRow other) {
            return other instanceof Copy copy && row.isSameVersion(copy.row);
        }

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
    /** The transaction that wrote its row of the catalog, or 0 if this one made the file. */
    private final long definedBy;

    private final Participant me;
    private final RowWriter writer;
    private final @Nullable Quarantine quarantine;

    OpenTable(Relation relation, Participant me) {
        this(relation, 0, me, null);
    }

    OpenTable(Relation relation, long definedBy, Participant me, @Nullable Quarantine quarantine) {
        this.quarantine = quarantine;
        this.relation = relation;
        this.tree = relation.tree();
        this.definedBy = definedBy;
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
    public boolean isOwn() {
        return definedBy == 0;
    }

    @Override
    public boolean existsFor(Snapshot statement) {
        return view(statement).hasAlwaysSeen(definedBy);
    }

    /** A serializable transaction would find a table empty that was rewritten since its snapshot. */
    private Visibility reading(Snapshot statement) {
        if (view(statement).isPinned() && me.noteRead(id()) && !isOwn() && me.hasMissed(definedBy)) {
            throw Participant.serializationFailure("a concurrent change to the table's definition");
        }
        return view(statement);
    }

    @Override
    public @Nullable StoredRow get(Snapshot statement, byte[] key) {
        if (quarantine != null) {
            return scan(statement, key, Arrays.copyOf(key, key.length + 1)).next();
        }
        return copy(RowReader.get(tree, reading(statement), key));
    }

    @Override
    public Scan scan(Snapshot statement, byte[] from, byte @Nullable [] to) {
        if (quarantine != null) {
            Iterator<TreeRow> left = quarantine.rows(from, to);
            return () -> left.hasNext() ? copy(left.next()) : null;
        }
        RowReader reader = new RowReader(tree, reading(statement), from, to);
        return () -> copy(reader.next());
    }

    @Override
    public boolean insert(Snapshot statement, byte[] key, byte[] value) {
        checkSizes(key, value);
        return writer().insert(view(statement), key, value);
    }

    @Override
    public @Nullable StoredRow occupant(byte[] key) {
        me.noteRead(id());
        return copy(writer().occupantRow(key));
    }

    @Override
    public boolean remove(Snapshot statement, byte[] key) {
        return writer().remove(view(statement), key);
    }

    @Override
    public @Nullable StoredRow lock(Snapshot statement, StoredRow seen, RowLock strength, RowLock.Wait ifBusy) {
        requireSound();
        me.undoLog().account();
        TreeRow newest = writer.lock(view(statement), row(seen), strength, ifBusy);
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
        return relation.sequences().next(sequence, me.xact());
    }

    @Override
    public long latestValue(int sequence) {
        return relation.sequences().latest(sequence);
    }

    @Override
    public byte[] origin(int sequence) {
        return relation.sequences().origin(sequence);
    }

    @Override
    public void setOrigin(int sequence, byte[] origin) {
        requireSound();
        relation.sequences().setOrigin(sequence, origin, me.xact());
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

    @Override
    public byte[] page(int block) {
        return tree.latch()
                .read(() -> tree.tryRead(block)
                        .orElseThrow(() -> tree.file().damaged(block, "it cannot be read"))
                        .bytes()
                        .clone());
    }

    void sweepAfter(long transactionId, boolean committed) {
        relation.pruner().sweepAfter(transactionId, committed, writer, me);
    }

    @Override
    public boolean isQuarantined() {
        return quarantine != null;
    }

    private RowWriter writer() {
        requireSound();
        me.undoLog().account();
        me.noteWrite(id());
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

    static TreeRow row(StoredRow stored) {
        return ((Copy) stored).row;
    }

    private @Nullable StoredRow copy(@Nullable TreeRow row) {
        return row == null ? null : new Copy(row, me);
    }
}
