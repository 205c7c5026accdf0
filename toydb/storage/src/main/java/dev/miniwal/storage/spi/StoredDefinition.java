package dev.miniwal.storage.spi;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** What a name of the catalog stands for now: nothing, or a definition and perhaps a file. */
public final class StoredDefinition {
    private final String name;
    private final @Nullable CatalogEntry entry;

    StoredDefinition(String name, @Nullable CatalogEntry entry) {
        this.name = name;
        this.entry = entry;
    }

    public String name() {
        return name;
    }

    public boolean exists() {
        return entry != null;
    }

    /** 0 if it has none. */
    public int file() {
        return requireNonNull(entry).file();
    }

    public byte[] bytes() {
        return requireNonNull(entry).definitionBytes();
    }
}
