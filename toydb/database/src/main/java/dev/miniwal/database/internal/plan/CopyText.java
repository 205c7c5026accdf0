package dev.miniwal.database.internal.plan;

import static dev.miniwal.database.internal.SqlState.BAD_COPY_FILE_FORMAT;
import static dev.miniwal.database.internal.SqlState.PROGRAM_LIMIT_EXCEEDED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.syntax.Escapes;
import dev.miniwal.database.internal.syntax.Statement.CopyFormat;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.sql.Column;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** COPY's text format: a row is a line of UTF-8, and a line that holds only {@code \.} ends the data. */
final class CopyText {
    private static final int MAX_LINE_BYTES = 16 << 20;

    private final InputStream data;
    private final CopyFormat format;
    private final byte[] chunk = new byte[8192];
    private int next;
    private int filled;
    private byte[] line = new byte[256];

    CopyText(InputStream data, CopyFormat format) {
        this.data = data;
        this.format = format;
    }

    static byte[] format(Object[] row, List<Column> columns, CopyFormat format, ZoneId zone) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < columns.size(); i++) {
            if (row[i] == null) {
                text.append(format.nullText());
            } else {
                Escapes.appendCopyField(
                        text, TextForm.format(row[i], columns.get(i).type(), zone), format.delimiter());
            }
            text.append(i < columns.size() - 1 ? format.delimiter() : '\n');
        }
        return text.toString().getBytes(UTF_8);
    }

    /** Returns the fields of the next row, with null for NULL, or null after the last row. */
    @Nullable
    List<@Nullable String> nextRow() throws IOException {
        String text = nextLine();
        if (text == null) {
            return null;
        } else if (text.equals("\\.")) {
            data.transferTo(OutputStream.nullOutputStream());
            return null;
        }
        List<@Nullable String> fields = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            if (i == text.length() || text.charAt(i) == format.delimiter()) {
                String field = text.substring(start, i);
                fields.add(field.equals(format.nullText()) ? null : Escapes.ofCopyField(field));
                start = i + 1;
            } else if (text.charAt(i) == '\r') {
                throw BAD_COPY_FILE_FORMAT
                        .error("literal carriage return found in data")
                        .withHint("Write it as \\r, and end each line with a newline.");
            } else if (text.charAt(i) == '\\' && i + 1 < text.length()) {
                i++;
            }
        }
        return fields;
    }

    private @Nullable String nextLine() throws IOException {
        int length = 0;
        boolean escaped = false;
        int octet = read();
        if (octet < 0) {
            return null;
        }
        for (; octet >= 0 && (octet != '\n' || escaped); octet = read()) {
            if (length == MAX_LINE_BYTES) {
                throw PROGRAM_LIMIT_EXCEEDED.error("a line of COPY data is longer than " + MAX_LINE_BYTES + " bytes");
            }
            line = length < line.length ? line : Arrays.copyOf(line, 2 * length);
            line[length++] = (byte) octet;
            escaped = !escaped && octet == '\\';
        }
        return Unicode.decode(line, length > 0 && line[length - 1] == '\r' ? length - 1 : length);
    }

    private int read() throws IOException {
        while (next == filled) {
            next = 0;
            filled = data.read(chunk);
        }
        return filled < 0 ? -1 : Byte.toUnsignedInt(chunk[next++]);
    }
}
