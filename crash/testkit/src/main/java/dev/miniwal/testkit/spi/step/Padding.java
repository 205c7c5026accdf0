package dev.miniwal.testkit.spi.step;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.engine.Engine;
import dev.miniwal.testkit.spi.stage.Stage;
import java.util.Arrays;
import java.util.List;

/**
 * Logs messages up to the end of a page or a segment, where the mistakes are. It flushes nothing.
 *
 * <p>The last message always has the same length. So two runs of a database that fill the same page end it with a
 * record at the same address, and what the first wrote beyond it lines up with the second.
 */
public record Padding(boolean toSegmentEnd, int leaving) implements Work {
    private static final int PAGE_BYTES = 8192;
    private static final int PAGE_HEADER_BYTES = 24;
    private static final int LAST_RECORD_BYTES = 64;
    // What a message's record takes besides its text. From 256 bytes on, the length of its data needs three more.
    private static final int SHORT_OVERHEAD = 51;
    private static final int LONG_OVERHEAD = 54;
    private static final int LONGEST_SHORT_RECORD = 280;

    static Work read(Words words) {
        words.expect("the");
        boolean segment = words.oneOf(List.of("page", "segment"), word -> word).equals("segment");
        if (!words.accept(", leaving")) {
            return new Padding(segment, 0);
        }
        int leaving = words.take(
                "a multiple of 8 below 8000",
                word -> word.matches("\\d+") && Integer.parseInt(word) % 8 == 0 && Integer.parseInt(word) < 8000
                        ? Integer.valueOf(word)
                        : null);
        words.expect("bytes");
        return new Padding(segment, leaving);
    }

    @Override
    public List<String> perform(Stage stage, Engine engine, Connection connection) {
        long unit = toSegmentEnd ? (long) stage.world().setup().segmentMegabytes() << 20 : PAGE_BYTES;
        long from = engine.insertLsn().value();
        long end = (from / unit + 1) * unit;
        long room = roomBetween(from, end);
        if (room < 2 * LAST_RECORD_BYTES) {
            room = roomBetween(from, end + unit);
        }
        emit(connection, room - LAST_RECORD_BYTES);
        emit(connection, LAST_RECORD_BYTES);
        return List.of();
    }

    private long roomBetween(long from, long end) {
        long pagesBegun = (end - 1) / PAGE_BYTES - from / PAGE_BYTES;
        return end - from - pagesBegun * PAGE_HEADER_BYTES - leaving;
    }

    private static void emit(Connection connection, long recordBytes) {
        long length = recordBytes - (recordBytes <= LONGEST_SHORT_RECORD ? SHORT_OVERHEAD : LONG_OVERHEAD);
        connection.execute("select pg_logical_emit_message(false, '', $1::bytea)", (Object) dots((int) length));
    }

    private static byte[] dots(int length) {
        byte[] dots = new byte[length];
        Arrays.fill(dots, (byte) '.');
        return dots;
    }

    @Override
    public String toString() {
        return "fills the " + (toSegmentEnd ? "segment" : "page")
                + (leaving == 0 ? "" : ", leaving " + leaving + " bytes");
    }
}
