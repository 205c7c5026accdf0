package dev.miniwal.simdisk.internal.nio;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/** A directory's entries as they were when it was opened. */
final class Listing implements DirectoryStream<Path> {
    private final List<Path> entries;
    private final Filter<? super Path> filter;
    private volatile boolean closed;
    private boolean iterated;

    Listing(List<Path> entries, Filter<? super Path> filter) {
        this.entries = entries;
        this.filter = filter;
    }

    @Override
    public synchronized Iterator<Path> iterator() {
        if (closed || iterated) {
            throw new IllegalStateException(closed ? "Directory stream is closed" : "Iterator already obtained");
        }
        iterated = true;
        return entries.stream()
                .takeWhile(entry -> !closed)
                .filter(this::accepts)
                .iterator();
    }

    private boolean accepts(Path entry) {
        try {
            return filter.accept(entry);
        } catch (IOException failure) {
            throw new DirectoryIteratorException(failure);
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
