package dev.miniwal.storage.internal.row;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.page.PageChange;
import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.storage.internal.row.Version.Claim;
import dev.miniwal.storage.internal.transaction.MvccSnapshot;
import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.internal.transaction.Visibility;
import dev.miniwal.storage.internal.tree.Cursor;
import dev.miniwal.storage.internal.tree.Position;
import dev.miniwal.storage.internal.tree.Shape;
import dev.miniwal.storage.internal.tree.Tree;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's writes to one tree. A write adds a version, or claims one, or both; it overwrites no value. A writer
 * goes by how things are now, not by its statement's view, and waits when that depends on a running transaction.
 */
public final class RowWriter {
    /** Leaves the latch, to wait for a transaction. Nothing has been written yet. */
    private static final class Busy extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final byte[] key;
        final long holder;

        Busy(byte[] key, long holder) {
            super(null, null, false, false);
            this.key = key;
            this.holder = holder;
        }
    }

    private final Tree tree;
    private final Participant me;
    private long addedBytes;
    private long supersededBytes;

    public RowWriter(Tree tree, Participant me) {
        this.tree = tree;
        this.me = me;
    }

    /** The space that is garbage if the transaction aborts. */
    public long addedBytes() {
        return addedBytes;
    }

    /** The space that becomes garbage if the transaction commits. */
    public long supersededBytes() {
        return supersededBytes;
    }

    /** Returns false if the key is taken. */
    public boolean insert(Visibility view, byte[] key, byte[] value) {
        return patiently(() -> insertIfVacant(view, key, value) != null);
    }

    public @Nullable Row insertOrLock(Visibility view, byte[] key, byte[] value) {
        return this.<@Nullable Row>patiently(() -> {
            Version occupant = occupant(key);
            if (occupant == null) {
                add(view, nextPosition(key), value, null, false);
                return null;
            }
            Row row = new Row(tree, occupant);
            lock(view, key, occupant);
            return row;
        });
    }

    /** Follows a row from the version that a statement saw to its newest, and locks that. */
    public @Nullable Row lock(Visibility view, Row seen) {
        return this.<@Nullable Row>patiently(() -> {
            Position from = seen.position;
            Version last = lastOfRow(from);
            while (last.claim() == Claim.MOVED && !me.is(last.xmin())) {
                from = forwardingAddress(new Row(tree, last).value());
                last = lastOfRow(from);
            }
            boolean unchanged = Arrays.equals(from.key(), seen.key()) && last.stamp() == seen.position.stamp();
            if (last.isSuperseded(now()) || (!unchanged && me.is(last.xmin()))) {
                return null;
            }
            Row newest = unchanged ? seen : new Row(tree, last);
            lock(view, from.key(), last);
            return newest;
        });
    }

    /** Returns false if the key is another row's. */
    public boolean update(Visibility view, Row locked, byte[] key, byte[] value) {
        return patiently(() -> {
            if (Arrays.equals(key, locked.key())) {
                add(view, nextPosition(key), value, locked, false);
                return true;
            }
            Position moved = insertIfVacant(view, key, value);
            if (moved != null) {
                byte[] address = Page.buffer(Long.BYTES + key.length)
                        .putLong(moved.stamp())
                        .put(key)
                        .array();
                add(view, nextPosition(locked.key()), address, locked, true);
            }
            return moved != null;
        });
    }

    private static Position forwardingAddress(byte[] address) {
        long stamp = ByteBuffer.wrap(address).order(LITTLE_ENDIAN).getLong();
        return new Position(Arrays.copyOfRange(address, Long.BYTES, address.length), stamp);
    }

    public void delete(Visibility view, Row locked) {
        tree.latch().run(() -> {
            PageChange change = tree.change(TableRecord.Type.DELETE, locked.key());
            supersede(view, locked, Claim.DELETED, change);
            change.log(me.log());
        });
    }

    private <T extends @Nullable Object> T patiently(Supplier<T> attempt) {
        boolean inLine = false;
        try {
            while (true) {
                try {
                    return tree.latch().write(attempt);
                } catch (Busy busy) {
                    inLine = true;
                    me.awaitRow(tree.file().relation(), busy.key, busy.holder);
                }
            }
        } finally {
            if (inLine) {
                me.leaveLine();
            }
        }
    }

    private MvccSnapshot now() {
        return me.transactions().now();
    }

    private void giveWayTo(long id, byte[] key, MvccSnapshot now) {
        if (now.isRunning(id) && !me.is(id)) {
            throw new Busy(key, id);
        }
    }

    private @Nullable Position insertIfVacant(Visibility view, byte[] key, byte[] value) {
        if (occupant(key) != null) {
            return null;
        }
        Position position = nextPosition(key);
        add(view, position, value, null, false);
        return position;
    }

    /** The version that has the key now, whoever can see it. */
    private @Nullable Version occupant(byte[] key) {
        MvccSnapshot now = now();
        for (Cursor cursor = new Cursor(tree, Position.before(key)); cursor.isAt(key); cursor.advance()) {
            Version version = Version.at(cursor);
            if (!now.hasAborted(version.xmin())) {
                giveWayTo(version.xmin(), key, now);
                if (!version.isSuperseded(now)) {
                    return version;
                }
                giveWayTo(version.xmax(), key, now);
                return null;
            }
        }
        return null;
    }

    /**
     * The last version that a row has under one key. Newer ones may follow its deletion, but they are another row's.
     * None on the way can have been pruned, because the statement's view still sees the first.
     */
    private Version lastOfRow(Position from) {
        MvccSnapshot now = now();
        Version last = null;
        Cursor cursor = new Cursor(tree, Position.before(from.key()));
        for (; cursor.isAt(from.key()) && Version.at(cursor).stamp() >= from.stamp(); cursor.advance()) {
            Version version = Version.at(cursor);
            boolean endsRow = version.claim() != Claim.UPDATED && version.isSuperseded(now);
            if (!now.hasAborted(version.xmin()) && (last == null || endsRow)) {
                last = version;
            }
        }
        if (last == null) {
            throw tree.file().damaged(cursor.block(), "a row that was read from it is gone");
        }
        giveWayTo(last.xmin(), from.key(), now);
        giveWayTo(last.xmax(), from.key(), now);
        return last;
    }

    private void lock(Visibility view, byte[] key, Version version) {
        giveWayTo(version.xmax(), key, now());
        if (!me.is(version.xmax())) {
            PageChange change = tree.change(TableRecord.Type.LOCK, key);
            version.setClaim(change, view, Claim.LOCKED);
            change.log(me.log());
        }
    }

    private Position nextPosition(byte[] key) {
        Cursor newest = new Cursor(tree, Position.before(key));
        return new Position(key, newest.isAt(key) ? Version.at(newest).stamp() + 1 : 0);
    }

    private void add(Visibility view, Position position, byte[] value, @Nullable Row replaced, boolean moved) {
        byte[] cell = Version.cell(position, view, value, moved);
        Cursor cursor = makeRoom(position, cell.length);
        TableRecord.Type type = replaced == null ? TableRecord.Type.INSERT : TableRecord.Type.UPDATE;
        PageChange change = tree.change(type, position.key());
        if (replaced != null) {
            supersede(view, replaced, Claim.UPDATED, change);
        }
        change.edit(cursor.block()).insert(cursor.slot(), cell);
        change.log(me.log());
        addedBytes += cell.length;
        if (Version.needsOverflow(position, value)) {
            addedBytes += value.length;
            Overflow.write(tree, Version.at(new Cursor(tree, position)), value, me.log());
        }
    }

    /** A page is split only if pruning it does not make room. That alone keeps a table of hot rows from growing. */
    private Cursor makeRoom(Position position, int cellLength) {
        Cursor cursor = new Cursor(tree, position);
        while (!cursor.page().hasRoomFor(cellLength)) {
            if (!Pruner.prune(tree, cursor, me)) {
                Shape.split(tree, cursor, me.log());
            }
            cursor = new Cursor(tree, position);
        }
        return cursor;
    }

    private void supersede(Visibility view, Row locked, Claim claim, PageChange change) {
        Cursor cursor = new Cursor(tree, locked.position);
        Version version = cursor.isAt(locked.key()) ? Version.at(cursor) : null;
        if (version == null || !me.is(version.xmax()) || version.claim() != Claim.LOCKED) {
            throw new IllegalStateException("a row must be locked before it is changed");
        }
        version.setClaim(change, view, claim);
        supersededBytes += version.footprint();
    }
}
