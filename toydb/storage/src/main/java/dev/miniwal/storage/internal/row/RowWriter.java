package dev.miniwal.storage.internal.row;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.page.PageChange;
import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.storage.internal.row.Version.Claim;
import dev.miniwal.storage.internal.transaction.MvccSnapshot;
import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.internal.transaction.Visibility;
import dev.miniwal.storage.internal.tree.Position;
import dev.miniwal.storage.internal.tree.Shape;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.storage.internal.tree.TreeCursor;
import dev.miniwal.storage.spi.error.StorageException;
import dev.miniwal.storage.spi.lock.RowLock;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BiConsumer;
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

        /** Whether the waiter holds the row in some way already, so that those in line may be waiting for it. */
        final boolean upgrading;

        Busy(byte[] key, long holder, boolean upgrading) {
            super(null, null, false, false);
            this.upgrading = upgrading;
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

    public @Nullable TreeRow occupantRow(byte[] key) {
        return this.<@Nullable TreeRow>patiently(() -> {
            Version occupant = occupant(key);
            return occupant == null ? null : new TreeRow(tree, occupant);
        });
    }

    /** Returns false if no row has the key. */
    public boolean remove(Visibility view, byte[] key) {
        return patiently(() -> {
            Version occupant = occupant(key);
            if (occupant != null) {
                supersededBytes += occupant.footprint();
                claim(view, occupant, Claim.DELETED, RowLock.UPDATE, tree.change(TableRecord.Type.DELETE, key))
                        .run();
            }
            return occupant != null;
        });
    }

    public @Nullable TreeRow lock(Visibility view, TreeRow seen, RowLock strength, RowLock.Wait ifBusy) {
        Supplier<@Nullable TreeRow> attempt = () -> lockNewest(view, seen, strength);
        try {
            return ifBusy == RowLock.Wait.BLOCK
                    ? this.<@Nullable TreeRow>patiently(attempt)
                    : tree.latch().<@Nullable TreeRow>write(attempt);
        } catch (Busy busy) {
            if (ifBusy == RowLock.Wait.FAIL) {
                throw new StorageException("55P03", "could not obtain lock on row in relation \"" + tree.name() + '"');
            }
            return null;
        }
    }

    /** Follows a row from the version that a statement saw to its newest, and locks that. */
    private @Nullable TreeRow lockNewest(Visibility view, TreeRow seen, RowLock strength) {
        MvccSnapshot now = now();
        Position from = seen.position;
        Version last = lastOfRow(from, strength, now);
        while (last.claim() == Claim.MOVED && !me.is(last.xmin())) {
            from = forwardingAddress(new TreeRow(tree, last).value());
            last = lastOfRow(from, strength, now);
        }
        boolean unchanged = Arrays.equals(from.key(), seen.key()) && last.stamp() == seen.position.stamp();
        boolean gone = last.isSuperseded(now) && !isOthers(last.xmax(), now);
        if ((gone && me.is(last.xmax())) || (!unchanged && me.is(last.xmin()))) {
            return null;
        }
        boolean onlyKeysMatter = strength == RowLock.KEY_SHARE && me.isPinned();
        if (view.failsOnConflict()
                && (gone || (onlyKeysMatter ? wasRekeyed(seen.position, now) : me.hasMissed(last.xmin())))) {
            throw Participant.serializationFailure("concurrent update");
        } else if (gone) {
            return null;
        }
        TreeRow newest = unchanged || onlyKeysMatter ? seen : new TreeRow(tree, last);
        lock(view, from.key(), last, strength);
        return newest;
    }

    private boolean wasRekeyed(Position from, MvccSnapshot now) {
        for (TreeCursor cursor = new TreeCursor(tree, Position.before(from.key()));
                cursor.isAt(from.key()) && Version.at(cursor).stamp() >= from.stamp();
                cursor.advance()) {
            if (Version.at(cursor).isSuperseded(now) && Version.at(cursor).strength() == RowLock.UPDATE) {
                return true;
            }
        }
        return false;
    }

    /** Returns false if the key is another row's. */
    public boolean update(Visibility view, TreeRow locked, byte[] key, byte[] value) {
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

    public void delete(Visibility view, TreeRow locked) {
        tree.latch().run(() -> {
            PageChange change = tree.change(TableRecord.Type.DELETE, locked.key());
            supersede(view, locked, Claim.DELETED, change).run();
        });
    }

    private <T extends @Nullable Object> T patiently(Supplier<T> attempt) {
        boolean inLine = false;
        try {
            while (true) {
                long rollbacks = me.transactions().rollbacks();
                try {
                    return tree.latch().write(attempt);
                } catch (Busy busy) {
                    inLine = true;
                    me.awaitRow(tree.file().relation(), busy.key, busy.holder, busy.upgrading, rollbacks);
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

    private boolean isOthers(long id, MvccSnapshot now) {
        return now.isRunning(id) && !me.is(id);
    }

    private void giveWayTo(long id, byte[] key, MvccSnapshot now) {
        if (isOthers(id, now)) {
            throw new Busy(key, id, false);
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
        for (TreeCursor cursor = new TreeCursor(tree, Position.before(key)); cursor.isAt(key); cursor.advance()) {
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
     *
     * <p>KEY SHARE passes over an update that is under way and leaves the keys alone.
     */
    private Version lastOfRow(Position from, RowLock strength, MvccSnapshot now) {
        boolean keysOnly = strength == RowLock.KEY_SHARE;
        Version last = null;
        TreeCursor cursor = new TreeCursor(tree, Position.before(from.key()));
        for (; cursor.isAt(from.key()) && Version.at(cursor).stamp() >= from.stamp(); cursor.advance()) {
            Version version = Version.at(cursor);
            boolean endsRow = version.claim() != Claim.UPDATED && version.isSuperseded(now);
            if (keysOnly && version.strength() == RowLock.UPDATE) {
                giveWayTo(version.xmax(), from.key(), now);
            }
            if (!now.hasAborted(version.xmin())
                    && !(keysOnly && isOthers(version.xmin(), now))
                    && (last == null || endsRow)) {
                last = version;
            }
        }
        if (last == null) {
            throw tree.file().damaged(cursor.block(), "a row that was read from it is gone");
        }
        if (!keysOnly) {
            giveWayTo(last.xmin(), from.key(), now);
            giveWayTo(last.xmax(), from.key(), now);
        }
        return last;
    }

    /** An exclusive lock is a claim in the row. A shared one is in memory, since there may be many. */
    private void lock(Visibility view, byte[] key, Version version, RowLock strength) {
        boolean claimed = me.is(version.xmax());
        if (claimed && version.strength().compareTo(strength) >= 0) {
            return;
        }
        boolean mine = claimed || me.is(version.xmin());
        if (strength.isExclusive()) {
            long sharer = me.sharerAgainst(tree.file().relation(), key, strength);
            if (sharer != 0) {
                throw new Busy(key, sharer, mine);
            }
            claim(view, version, Claim.LOCKED, strength, tree.change(TableRecord.Type.LOCK, key))
                    .run();
        } else if (!mine) {
            me.share(tree.file().relation(), key, strength);
        }
    }

    /** Adds a claim to a change. What it returns logs the change, and notes how to take the claim back. */
    private Runnable claim(Visibility view, Version version, Claim claim, RowLock strength, PageChange change) {
        Position position = version.position();
        byte[] before = version.claimBytes();
        version.setClaim(change, view, claim, strength);
        return () -> {
            change.log(me.xact());
            onRollback(position, (found, undo) -> found.restoreClaim(undo, before));
        };
    }

    /** The undo is logged like any change, before the transaction's commit. So recovery needs to know of no savepoints. */
    private void onRollback(Position position, BiConsumer<Version, PageChange> edit) {
        me.undoLog()
                .add(
                        position.key().length,
                        () -> tree.latch().run(() -> {
                            TreeCursor cursor = new TreeCursor(tree, position);
                            if (!cursor.isAt(position.key())
                                    || Version.at(cursor).stamp() != position.stamp()) {
                                throw tree.file().damaged(cursor.block(), "a row that was written to it is gone");
                            }
                            PageChange change = tree.change(TableRecord.Type.UNDO, position.key());
                            edit.accept(Version.at(cursor), change);
                            change.log(me.xact());
                        }));
    }

    private Position nextPosition(byte[] key) {
        TreeCursor newest = new TreeCursor(tree, Position.before(key));
        return new Position(key, newest.isAt(key) ? Version.at(newest).stamp() + 1 : 0);
    }

    private void add(Visibility view, Position position, byte[] value, @Nullable TreeRow replaced, boolean moved) {
        byte[] cell = Version.cell(position, view, value, moved);
        TreeCursor cursor = makeRoom(position, cell.length);
        TableRecord.Type type = replaced == null ? TableRecord.Type.INSERT : TableRecord.Type.UPDATE;
        PageChange change = tree.change(type, position.key());
        Runnable logChange =
                replaced == null ? () -> change.log(me.xact()) : supersede(view, replaced, Claim.UPDATED, change);
        change.edit(cursor.block()).insert(cursor.slot(), cell);
        logChange.run();
        onRollback(position, Version::disown);
        addedBytes += cell.length;
        if (Version.needsOverflow(position, value)) {
            addedBytes += value.length;
            Overflow.write(tree, Version.at(new TreeCursor(tree, position)), value, me.xact());
        }
    }

    /** A page is split only if pruning it does not make room. That alone keeps a table of hot rows from growing. */
    private TreeCursor makeRoom(Position position, int cellLength) {
        TreeCursor cursor = new TreeCursor(tree, position);
        while (!cursor.page().hasRoomFor(cellLength)) {
            if (!Pruner.prune(tree, cursor, me)) {
                Shape.split(tree, cursor, me.xact());
            }
            cursor = new TreeCursor(tree, position);
        }
        return cursor;
    }

    private Runnable supersede(Visibility view, TreeRow locked, Claim claim, PageChange change) {
        TreeCursor cursor = new TreeCursor(tree, locked.position);
        Version version = cursor.isAt(locked.key()) ? Version.at(cursor) : null;
        if (version == null || !me.is(version.xmax()) || version.claim() != Claim.LOCKED) {
            throw new IllegalStateException("a row must be locked before it is changed");
        }
        supersededBytes += version.footprint();
        return claim(view, version, claim, version.strength(), change);
    }
}
