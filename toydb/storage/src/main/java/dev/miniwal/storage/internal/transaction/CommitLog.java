package dev.miniwal.storage.internal.transaction;

import static java.nio.file.StandardOpenOption.READ;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.wal.WalException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * One bit for each transaction: whether it committed. Nothing records an abort, since a transaction that neither runs
 * nor has its bit is aborted. That is why recovery needs no undo.
 *
 * <p>Unlike PostgreSQL's {@code pg_xact}, it is all in memory and is never cut short: 125 kB for a million
 * transactions. Each checkpoint replaces its file, which is the bits in gzip, for the checksum as much as for the size.
 */
public final class CommitLog {
    /** Changed under the monitor. A reader learns that a transaction has ended, and only then asks for its bit. */
    private volatile byte[] bits;

    private long latestCommitLsn;

    public CommitLog() {
        this(new byte[0]);
    }

    private CommitLog(byte[] bits) {
        this.bits = bits;
    }

    public static CommitLog load(Disk disk, Path path) {
        try (DiskFile file = disk.open(path, READ)) {
            ByteBuffer packed = ByteBuffer.allocate(Math.toIntExact(file.size()));
            file.read(packed, 0);
            try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed.array()))) {
                return new CommitLog(in.readAllBytes());
            }
        } catch (IOException e) {
            throw new WalException("the commit log \"" + path + "\" is damaged or incomplete", e);
        }
    }

    public boolean isCommitted(long id) {
        byte[] known = bits;
        return id / Byte.SIZE < known.length && (known[(int) (id / Byte.SIZE)] & mask(id)) != 0;
    }

    public synchronized void mark(long id, long commitEndLsn) {
        int index = Math.toIntExact(id / Byte.SIZE);
        byte[] roomy = index < bits.length ? bits : Arrays.copyOf(bits, index + index / 8 + 1);
        roomy[index] |= mask(id);
        bits = roomy;
        latestCommitLsn = Math.max(latestCommitLsn, commitEndLsn);
    }

    private static byte mask(long id) {
        return (byte) (1 << (id % Byte.SIZE));
    }

    /** The commits so far. */
    public synchronized CommitLog copy() {
        CommitLog copy = new CommitLog(bits.clone());
        copy.latestCommitLsn = latestCommitLsn;
        return copy;
    }

    /** Replaces the file with a {@link #copy}, and syncs its directory. */
    public void save(Disk disk, Path path, Checkpoint checkpoint, LongConsumer flushLog) {
        // An asynchronous commit is marked before it is flushed. Its bit must not outlive some of its records.
        flushLog.accept(latestCommitLsn);
        disk.replace(path, file -> {
            file.write(ByteBuffer.wrap(pack(bits)), 0);
            checkpoint.sync(file::sync);
        });
    }

    private static byte[] pack(byte[] plain) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }
}
