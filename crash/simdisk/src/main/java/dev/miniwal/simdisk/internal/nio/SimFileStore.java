package dev.miniwal.simdisk.internal.nio;

import dev.miniwal.simdisk.internal.machine.Machine;
import java.nio.file.FileStore;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileStoreAttributeView;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The disk's space, counted in bytes and not in blocks. */
final class SimFileStore extends FileStore {
    private static final int SECTOR_SIZE = 512;

    private final Machine machine;

    SimFileStore(Machine machine) {
        this.machine = machine;
    }

    @Override
    public String name() {
        return SimProvider.SCHEME;
    }

    @Override
    public String type() {
        return SimProvider.SCHEME;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public long getBlockSize() {
        return SECTOR_SIZE;
    }

    @Override
    public long getTotalSpace() {
        synchronized (machine) {
            return machine.capacity();
        }
    }

    @Override
    public long getUsableSpace() {
        synchronized (machine) {
            return machine.freeBytes();
        }
    }

    @Override
    public long getUnallocatedSpace() {
        return getUsableSpace();
    }

    @Override
    public boolean supportsFileAttributeView(Class<? extends FileAttributeView> type) {
        return type.equals(BasicFileAttributeView.class);
    }

    @Override
    public boolean supportsFileAttributeView(String name) {
        return Attributes.VIEWS.contains(name);
    }

    @Override
    public <V extends FileStoreAttributeView> @Nullable V getFileStoreAttributeView(Class<V> type) {
        Objects.requireNonNull(type);
        return null;
    }

    @Override
    public Object getAttribute(String attribute) {
        return switch (attribute) {
            case "totalSpace" -> getTotalSpace();
            case "usableSpace", "unallocatedSpace" -> getUsableSpace();
            default -> throw new UnsupportedOperationException("'" + attribute + "' not recognized");
        };
    }

    @Override
    public String toString() {
        return name();
    }
}
