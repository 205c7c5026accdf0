package dev.miniwal.cli.internal.dump;

import dev.miniwal.wal.BlockReference;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import java.io.PrintWriter;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line for each record, with the columns of {@code pg_waldump}. It avoids {@code format}, which is slow. */
record LinePrinter(PrintWriter out, boolean blockDetails, boolean hex) implements RecordPrinter {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    @Override
    public void print(LogRecord record) {
        String manager = record.resourceManagerName();
        out.print("rmgr: " + manager + padding(manager, 11)
                + " len (rec/tot): " + right(record.totalLength() - record.imageLength(), 6)
                + "/" + right(record.totalLength(), 6)
                + ", tx: " + right(record.xid(), 10)
                + ", lsn: " + padded(record.start())
                + ", prev " + padded(record.previous())
                + ", desc: " + record.typeName() + " " + oneLine(record.description()));
        for (BlockReference block : record.blocks()) {
            out.print(blockDetails ? "\n\t" + block.details() : ", " + block.summary());
        }
        out.println();
        if (hex) {
            out.println(AnnotatedHex.of(record));
        }
    }

    /** A message's prefix is anyone's text, and must not pass for a further record. */
    static String oneLine(String text) {
        return CONTROL.matcher(text)
                .replaceAll(control -> Matcher.quoteReplacement(
                        "\\x" + HEX.toHexDigits((byte) control.group().charAt(0))));
    }

    private static String padded(Lsn lsn) {
        String text = lsn.toString();
        return text.substring(0, text.indexOf('/') + 1) + HEX.toHexDigits((int) lsn.value());
    }

    private static String right(long number, int width) {
        String digits = Long.toString(number);
        return padding(digits, width) + digits;
    }

    private static String padding(String text, int width) {
        return " ".repeat(Math.max(0, width - text.length()));
    }
}
