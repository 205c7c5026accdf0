package dev.miniwal.wal.spi.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.spi.format.BodyFormat;
import dev.miniwal.wal.spi.format.RecordHeader;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes a record's body apart, by the grammar in {@link BodyFormat}.
 *
 * <p>In PostgreSQL: {@code DecodeXLogRecord}.
 */
final class BodyDecoder {
    private final ByteBuffer body;
    private final List<DecodedBlock> blocks = new ArrayList<>();
    private long announcedBytes;
    private long mainDataLength;

    private BodyDecoder(byte[] record) {
        body = ByteBuffer.wrap(record).order(LITTLE_ENDIAN).position(RecordHeader.SIZE);
    }

    static LogRecord decode(byte[] record, RecordHeader header, long startLsn, long endLsn) throws FailedCheck {
        BodyDecoder decoder = new BodyDecoder(record);
        try {
            decoder.readPartList();
        } catch (BufferUnderflowException e) {
            throw new FailedCheck("ends in the middle of its list of parts");
        }
        if (decoder.announcedBytes != decoder.body.remaining()) {
            throw new FailedCheck(
                    "lists " + decoder.announcedBytes + " bytes of parts, and has " + decoder.body.remaining());
        }
        for (DecodedBlock block : decoder.blocks) {
            block.takeContent(decoder.body);
        }
        return new DecodedRecord(record, header, startLsn, endLsn, List.copyOf(decoder.blocks), decoder.body.slice());
    }

    private void readPartList() throws FailedCheck {
        while (mainDataLength == 0 && body.remaining() > announcedBytes) {
            int tag = Byte.toUnsignedInt(body.get());
            switch (tag) {
                case BodyFormat.TAG_SHORT_DATA -> mainDataLength = Byte.toUnsignedInt(body.get());
                case BodyFormat.TAG_LONG_DATA -> mainDataLength = Integer.toUnsignedLong(body.getInt());
                case BodyFormat.TAG_ORIGIN -> body.getShort();
                case BodyFormat.TAG_TOP_LEVEL_XID -> body.getInt();
                default -> readBlock(tag);
            }
        }
        announcedBytes += mainDataLength;
    }

    private void readBlock(int id) throws FailedCheck {
        DecodedBlock previous = blocks.isEmpty() ? null : blocks.get(blocks.size() - 1);
        if (id > BodyFormat.MAX_BLOCK_ID || (previous != null && id <= previous.id())) {
            throw new FailedCheck("has the invalid block id " + id);
        }
        DecodedBlock block = new DecodedBlock(id, body, previous);
        announcedBytes += block.contentLength();
        blocks.add(block);
    }
}
