package dev.miniwal.testkit.spi.step;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.miniwal.database.spi.TableRecords;
import dev.miniwal.engine.Engine;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Prints a flushed record: the offset of each field, its bytes in hex and as text, and its meaning. */
record ShowRecord(String position) implements Step {
    private static final int HEADER_BYTES = 24;
    private static final int BYTES_PER_LINE = 8;
    private static final String LSN = "\\p{XDigit}{1,8}/\\p{XDigit}{1,8}";

    static Step read(Words words) {
        return new ShowRecord(
                words.take("an LSN such as 0/100028", word -> word.matches(LSN + "|\\$\\{\\w+}") ? word : null));
    }

    @Override
    public List<String> perform(Stage stage) {
        String text = stage.memory().fillIn(position);
        if (!text.matches(LSN)) {
            throw Failure.mistake(position + " is " + text + ", which is not an LSN");
        }
        Engine engine = stage.server().database().engine();
        return stage.server().run(connection -> linesOf(TableRecords.describe(find(engine, Lsn.parse(text)))));
    }

    private static LogRecord find(Engine engine, Lsn start) {
        try (Stream<LogRecord> records = engine.read(start, engine.flushLsn())) {
            return records.findFirst()
                    .filter(record -> record.start().equals(start))
                    .orElseThrow(() -> Failure.mistake("no flushed record starts at " + start));
        }
    }

    private static List<String> linesOf(LogRecord record) {
        List<String> lines = new ArrayList<>();
        for (RecordPart field : RecordPart.of(record)) {
            byte[] bytes = HexFormat.of().parseHex(field.hex());
            for (int from = 0; from < bytes.length; from += BYTES_PER_LINE) {
                int to = Math.min(from + BYTES_PER_LINE, bytes.length);
                String hex = HexFormat.ofDelimiter(" ").formatHex(bytes, from, to);
                String text = field.offset() < HEADER_BYTES ? "" : textOf(bytes, from, to);
                String caption = from == 0 ? field.meaning() : "";
                lines.add("%3d  %-23s  %-8s  %s"
                        .formatted(field.offset() + from, hex, text, caption)
                        .stripTrailing());
            }
        }
        return lines;
    }

    /** What cannot be printed is not a dot, since three of those in an expectation would match anything. */
    private static String textOf(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, ISO_8859_1).replaceAll("[^ -~]", "_");
    }

    @Override
    public String toString() {
        return "show record at " + position;
    }
}
