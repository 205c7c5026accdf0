package dev.miniwal.cli.internal.dump;

import dev.miniwal.testkit.spi.step.RecordPart;
import dev.miniwal.wal.LogRecord;
import java.util.HexFormat;
import net.openhft.chronicle.bytes.HexDumpBytes;

/** A record's bytes, each field beside its meaning. */
final class AnnotatedHex {
    private AnnotatedHex() {}

    static String of(LogRecord record) {
        HexDumpBytes dump = new HexDumpBytes();
        try {
            for (RecordPart part : RecordPart.of(record)) {
                dump.writeHexDumpDescription(part.meaning())
                        .write(HexFormat.of().parseHex(part.hex()));
            }
            return dump.toHexString().indent(4);
        } finally {
            dump.releaseLast();
        }
    }
}
