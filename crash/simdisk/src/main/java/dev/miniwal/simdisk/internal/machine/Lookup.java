package dev.miniwal.simdisk.internal.machine;

import dev.miniwal.simdisk.internal.store.Inode;
import dev.miniwal.simdisk.internal.store.Name;
import dev.miniwal.simdisk.internal.store.Volume;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a path leads.
 *
 * @param ancestors the directories above it, from the root down
 * @param name its entry in the last of them; the root, and a path that ends in dots, have none
 * @param inode what is there, if anything
 */
record Lookup(
        Path path,
        List<Inode> ancestors,
        @Nullable Name name,
        @Nullable Inode inode) {
    static final String NOT_A_DIRECTORY = "Not a directory";
    private static final int MAX_NAME_BYTES = 255;

    static Lookup of(Volume volume, Path path) throws FileSystemException {
        List<Inode> ancestors = new ArrayList<>();
        Name name = null;
        Inode inode = volume.root();
        for (Path element : path.toAbsolutePath()) {
            String text = element.toString();
            if (inode == null) {
                throw new NoSuchFileException(path.toString());
            } else if (!inode.isDirectory()) {
                throw refusal(path, NOT_A_DIRECTORY);
            } else if (text.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
                throw refusal(path, "File name too long");
            }
            name = null;
            if (text.equals("..")) {
                inode = ancestors.isEmpty() ? inode : ancestors.remove(ancestors.size() - 1);
            } else if (!text.equals(".")) {
                ancestors.add(inode);
                name = new Name(inode.number(), text);
                inode = volume.find(name);
            }
        }
        return new Lookup(path, ancestors, name, inode);
    }

    static FileSystemException refusal(Path path, String reason) {
        return new FileSystemException(path.toString(), null, reason);
    }

    Inode existing() throws NoSuchFileException {
        if (inode == null) {
            throw new NoSuchFileException(path.toString());
        }
        return inode;
    }

    Inode existingFile() throws FileSystemException {
        if (existing().isDirectory()) {
            throw refusal(path, "Is a directory");
        }
        return existing();
    }

    Name entry() throws FileSystemException {
        if (name == null) {
            throw refusal(path, "Device or resource busy");
        }
        return name;
    }
}
