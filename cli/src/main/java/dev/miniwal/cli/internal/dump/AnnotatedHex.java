package dev.miniwal.cli.internal.dump;

import dev.miniwal.wal.BlockReference;
import dev.miniwal.wal.LogRecord;
import java.nio.ByteBuffer;
import net.openhft.chronicle.bytes.HexDumpBytes;

/** A record's bytes, each field beside its meaning. The page headers that interrupt it on disk are left out. */
final class AnnotatedHex {
    /** A page image alone would fill 512 lines. The JSON form has no such limit. */
    private static final int MAX_PART_BYTES = 256;

    private final ByteBuffer bytes;
    private final HexDumpBytes dump = new HexDumpBytes();

    private AnnotatedHex(LogRecord record) {
        bytes = record.bytes();
    }

    static String of(LogRecord record) {
        AnnotatedHex hex = new AnnotatedHex(record);
        try {
            hex.header(record);
            hex.body(record);
            return hex.dump.toHexString().indent(4);
        } finally {
            hex.dump.releaseLast();
        }
    }

    private void header(LogRecord record) {
        part(Integer.BYTES, "total length " + record.totalLength());
        part(Integer.BYTES, "transaction " + record.xid());
        part(Long.BYTES, "previous record " + record.previous());
        part(Byte.BYTES, "type " + record.typeName());
        part(Byte.BYTES, "resource manager " + record.resourceManagerName());
        part(Short.BYTES, "padding");
        part(Integer.BYTES, "CRC-32C");
    }

    private void body(LogRecord record) {
        int mainData = record.data().remaining();
        int blockData = record.blocks().stream()
                .mapToInt(block -> block.data().remaining())
                .sum();
        part(bytes.remaining() - record.imageLength() - blockData - mainData, "list of parts");
        for (BlockReference block : record.blocks()) {
            part(block.imageLength(), "image of block " + block.id());
            part(block.data().remaining(), "data of block " + block.id());
        }
        part(mainData, "main data");
    }

    private void part(int length, String meaning) {
        if (length > 0) {
            byte[] shown = new byte[Math.min(length, MAX_PART_BYTES)];
            bytes.get(bytes.position(), shown).position(bytes.position() + length);
            String cut = shown.length < length ? ", the first " + shown.length + " of " + length + " bytes" : "";
            dump.writeHexDumpDescription(meaning + cut).write(shown);
        }
    }
}
