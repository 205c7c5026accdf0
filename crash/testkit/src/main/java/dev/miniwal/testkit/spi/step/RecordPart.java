package dev.miniwal.testkit.spi.step;

import dev.miniwal.wal.BlockReference;
import dev.miniwal.wal.LogRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** One field of a record, in hexadecimal, and its meaning. The page headers that interrupt it on disk are left out. */
public record RecordPart(int offset, String meaning, String hex) {
    /** A page image alone would fill 512 lines. The JSON form of a dump has no such limit. */
    private static final int MAX_BYTES = 256;

    /** Every field, in the order of the bytes. */
    public static List<RecordPart> of(LogRecord record) {
        Cutter cutter = new Cutter(record.bytes(), new ArrayList<>());
        cutter.header(record);
        cutter.body(record);
        return cutter.parts;
    }

    private record Cutter(ByteBuffer bytes, List<RecordPart> parts) {
        void header(LogRecord record) {
            part(Integer.BYTES, "total length " + record.totalLength());
            part(Integer.BYTES, "transaction " + record.xid());
            part(Long.BYTES, "previous record " + record.previous());
            part(Byte.BYTES, "type " + record.typeName());
            part(Byte.BYTES, "resource manager " + record.resourceManagerName());
            part(Short.BYTES, "padding");
            part(Integer.BYTES, "CRC-32C");
        }

        void body(LogRecord record) {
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

        void part(int length, String meaning) {
            if (length > 0) {
                byte[] shown = new byte[Math.min(length, MAX_BYTES)];
                int offset = bytes.position();
                bytes.get(offset, shown).position(offset + length);
                String cut = shown.length < length ? ", the first " + shown.length + " of " + length + " bytes" : "";
                parts.add(new RecordPart(offset, meaning + cut, HexFormat.of().formatHex(shown)));
            }
        }
    }
}
