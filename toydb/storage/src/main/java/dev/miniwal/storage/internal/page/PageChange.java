package dev.miniwal.storage.internal.page;

import dev.miniwal.engine.Transaction;
import java.util.ArrayList;
import java.util.List;

/** Edits to some pages of one file, which take effect together. Until then nothing has changed, so it can be dropped. */
public final class PageChange {
    private final PageStore store;
    private final PageFile file;
    private final TableRecord meaning;
    private final List<Edits> pages = new ArrayList<>();

    public PageChange(PageStore store, PageFile file, TableRecord meaning) {
        this.store = store;
        this.file = file;
        this.meaning = meaning;
    }

    /** Read the page first, unless it is to be formatted: damage that is found only by {@link #log} stops the engine. */
    public Edits edit(int block) {
        for (Edits edits : pages) {
            if (edits.block == block) {
                return edits;
            }
        }
        Edits edits = new Edits(block);
        pages.add(edits);
        return edits;
    }

    public void log(Transaction xact) {
        store.log(xact, meaning, file, pages);
    }

    /** For a new directory's catalog alone. */
    public void assume() {
        store.assume(file, pages);
    }
}
