package dev.miniwal.wal.spi.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.miniwal.wal.BlockReference;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.format.RecordHeader;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.format.ResourceManagers;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A record that passed every check, with its own copy of its bytes.
 *
 * <p>In PostgreSQL: {@code DecodedXLogRecord}, which lives in a buffer that the reader reuses.
 */
final class DecodedRecord implements LogRecord {
    private final byte[] bytes;
    private final RecordHeader header;
    private final long startLsn;
    private final long endLsn;
    private final List<BlockReference> blocks;
    private final ByteBuffer data;

    DecodedRecord(
            byte[] bytes,
            RecordHeader header,
            long startLsn,
            long endLsn,
            List<BlockReference> blocks,
            ByteBuffer data) {
        this.bytes = bytes;
        this.header = header;
        this.startLsn = startLsn;
        this.endLsn = endLsn;
        this.blocks = blocks;
        this.data = data;
    }

    @Override
    public Lsn start() {
        return new Lsn(startLsn);
    }

    @Override
    public Lsn end() {
        return new Lsn(endLsn);
    }

    @Override
    public Lsn previous() {
        return new Lsn(header.previousLsn());
    }

    @Override
    public long xid() {
        return header.xid();
    }

    @Override
    public int resourceManager() {
        return header.resourceManager();
    }

    @Override
    public String resourceManagerName() {
        return ResourceManagers.name(resourceManager());
    }

    @Override
    public int type() {
        return header.type();
    }

    @Override
    public String typeName() {
        return RecordKind.of(this)
                .map(RecordKind::name)
                .orElseGet(() -> "UNKNOWN (" + Integer.toHexString(type()) + ")");
    }

    @Override
    public String description() {
        return RecordDescriptions.describe(this);
    }

    @Override
    public int totalLength() {
        return bytes.length;
    }

    @Override
    public List<BlockReference> blocks() {
        return blocks;
    }

    @Override
    public ByteBuffer data() {
        return data.duplicate().order(LITTLE_ENDIAN);
    }

    @Override
    public ByteBuffer bytes() {
        return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    }

    @Override
    public String toString() {
        return resourceManagerName() + "/" + typeName() + " at " + start();
    }
}
