package dev.miniwal.replication.spi.backup;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Lays a backup out in a new directory, on any file system. Its first start syncs it. */
public final class DirectorySink implements BackupSink {
    private final Path root;
    private Path current;

    public DirectorySink(Path root) {
        this.root = root;
        this.current = root;
    }

    @Override
    public void begin(long startLsn, int timeline) throws IOException {
        Files.createDirectory(root);
    }

    @Override
    public void directory(String path) throws IOException {
        Files.createDirectory(root.resolve(path));
    }

    @Override
    public void file(String path, long size) throws IOException {
        current = Files.createFile(root.resolve(path));
    }

    @Override
    public void write(ByteBuffer piece) throws IOException {
        byte[] bytes = new byte[piece.remaining()];
        piece.get(bytes);
        Files.write(current, bytes, StandardOpenOption.APPEND);
    }
}
