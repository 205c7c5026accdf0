package dev.miniwal.storage.internal.tree;

import dev.miniwal.engine.Transaction;
import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.page.PageChange;
import dev.miniwal.storage.internal.page.PageFile;
import dev.miniwal.storage.internal.page.PageStore;
import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.storage.spi.error.DamagedPageException;
import dev.miniwal.wal.BlockReference;
import java.util.Optional;

/**
 * A B-tree's file, and the handing out of its pages. Whoever reads or changes a page holds the {@link #latch}.
 *
 * <p>Block 0 is the meta page. Its first cell is the number of blocks, its others are {@link StoredSequences}, and its link
 * heads the list of free pages. Block 1 is always the root. A branch's payloads are its children's blocks, each for the
 * entries from that cell's position on; the first child also takes all that come before.
 */
public final class Tree {
    /** Three cells fit a page, so a full page can always be split. */
    public static final int MAX_CELL_BYTES = 2700;

    static final int META = 0;
    static final int ROOT = 1;

    private static final byte[] NO_KEY = {};

    private final PageStore store;
    private final PageFile file;
    private volatile String name;
    private final Latch latch;

    public Tree(PageStore store, int relation, String name) {
        this.store = store;
        this.file = store.file(relation);
        this.name = name;
        this.latch = new Latch(store.host().scheduler(), store.host().fuse());
    }

    public PageFile file() {
        return file;
    }

    public String name() {
        return name;
    }

    /** The name is only for the words of its records. */
    public void rename(String newName) {
        name = newName;
    }

    public Latch latch() {
        return latch;
    }

    public PageChange change(TableRecord.Type type) {
        return change(type, NO_KEY);
    }

    public PageChange change(TableRecord.Type type, byte[] key) {
        return new PageChange(store, file, new TableRecord(type, file.relation(), name, key));
    }

    /** The change that makes the tree, empty. */
    public PageChange creation() {
        PageChange change = change(TableRecord.Type.CREATE);
        change.edit(META).format(Page.Kind.META).insert(0, blockCountCell(ROOT + 1));
        change.edit(ROOT).format(Page.Kind.LEAF);
        return change;
    }

    Page read(int block) {
        return store.read(file, block);
    }

    /** The page, unless it is damaged or missing. */
    public Optional<Page> tryRead(int block) {
        try {
            return Optional.of(read(block));
        } catch (DamagedPageException unreadable) {
            return Optional.empty();
        }
    }

    /** Every block that may hold something, whatever state the file is in. */
    public int extent() {
        return Math.max(file.blocksOnDisk(), hasMeta() ? blockCount() : 0);
    }

    /** Whether it has no entry, and never had more than a page of them. */
    public boolean isBlank() {
        return hasMeta()
                && extent() == ROOT + 1
                && tryRead(ROOT).filter(root -> root.count() == 0).isPresent();
    }

    public boolean hasMeta() {
        return tryRead(META).filter(page -> page.kind() == Page.Kind.META).isPresent();
    }

    /** Makes a meta page for a file that has lost its own. */
    public void replaceMeta(Transaction xact) {
        PageChange change = change(TableRecord.Type.FREE);
        change.edit(META).format(Page.Kind.META).insert(0, blockCountCell(file.blocksOnDisk()));
        change.log(xact);
    }

    /** Empties the tree and frees every block, with no trust in anything but the meta page. The sequences stay. */
    public void clear(Transaction xact) {
        int blocks = extent();
        PageChange root = change(TableRecord.Type.FREE);
        root.edit(META).link(0).patch(0, 0, blockCountCell(ROOT + 1));
        root.edit(ROOT).format(Page.Kind.LEAF);
        root.log(xact);
        for (int block = ROOT + 1; block < blocks; block++) {
            PageChange change = change(TableRecord.Type.FREE);
            change.edit(block).format(Page.Kind.FREE).link(meta().link());
            change.edit(META).link(block).patch(0, 0, blockCountCell(block + 1));
            change.log(xact);
        }
    }

    public Page read(int block, Page.Kind expected) {
        Page page = read(block);
        if (page.kind() != expected) {
            throw file.damaged(block, "its kind is " + page.kind() + ", not " + expected);
        }
        return page;
    }

    Page meta() {
        return read(META, Page.Kind.META);
    }

    public int blockCount() {
        Page meta = meta();
        return meta.intAt(meta.offset(0));
    }

    /** What the image of a meta page says. */
    public static int blockCountIn(BlockReference image) {
        Page meta = new Page();
        image.restoreImage(meta.bytes());
        return meta.intAt(meta.offset(0));
    }

    /** Takes a free page, or else a new one, for the change to format. A change can do so once. */
    public int allocate(PageChange change) {
        int free = meta().link();
        if (free != 0) {
            change.edit(META).link(read(free).link());
            return free;
        }
        int count = blockCount();
        change.edit(META).patch(0, 0, blockCountCell(Math.incrementExact(count)));
        return count;
    }

    /** Frees a chain of linked pages, of any length, by changing only its last. A change can do so once. */
    public void free(PageChange change, int first, int last) {
        read(last);
        change.edit(last).link(meta().link());
        change.edit(META).link(first);
    }

    private static byte[] blockCountCell(int count) {
        return Page.buffer(Integer.BYTES).putInt(count).array();
    }

    static int childAt(Page branch, int slot) {
        return branch.intAt(Position.payloadOffset(branch, slot));
    }

    static byte[] branchCell(Position from, int child) {
        return from.newCell(Integer.BYTES).putInt(child).array();
    }
}
