package dev.miniwal.storage.internal.page;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Bounds the files of pages that are open at once, so that a database can have more tables than descriptors. */
final class OpenFiles {
    /** Leaves most of the usual limit of 1024 to connections, and to the program around the database. */
    static final int LIMIT = 200;

    /** In the order of their opening, or of their last reprieve. */
    private final Set<PageFile> open = new LinkedHashSet<>();

    synchronized void opened(PageFile file) {
        open.add(file);
    }

    synchronized void closed(PageFile file) {
        open.remove(file);
    }

    /** Closes files until one more fits. If all are in use, it lets the bound be passed for that moment. */
    void makeRoom() {
        for (int tries = 0; tries < 2 * LIMIT; tries++) {
            PageFile oldest = nextIfFull();
            if (oldest == null) {
                return;
            }
            oldest.closeIfIdle();
        }
    }

    private synchronized @Nullable PageFile nextIfFull() {
        if (open.size() < LIMIT) {
            return null;
        }
        PageFile oldest = open.iterator().next();
        open.remove(oldest);
        open.add(oldest);
        return oldest;
    }
}
