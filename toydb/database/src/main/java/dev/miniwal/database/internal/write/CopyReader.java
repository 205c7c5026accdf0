package dev.miniwal.database.internal.write;

import static dev.miniwal.database.internal.SqlState.BAD_COPY_FILE_FORMAT;
import static dev.miniwal.database.internal.SqlState.PROGRAM_LIMIT_EXCEEDED;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.syntax.Escapes;
import dev.miniwal.database.internal.syntax.Statement.CopyFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads COPY's text format, in which a line that holds only {@code \.} ends the data, or CSV. A row is a line, unless a
 * backslash or quotes hide its end. A byte-order mark at the start, which spreadsheets write, is passed over.
 */
final class CopyReader {
    private static final int MAX_LINE_BYTES = 16 << 20;
    private static final String BYTE_ORDER_MARK = Character.toString(0xFEFF);

    private final InputStream data;
    private final CopyFormat format;
    private final Charset encoding;
    private final byte[] chunk = new byte[8192];
    private int next;
    private int filled;
    private byte[] line = new byte[256];
    private long lineNumber;

    CopyReader(InputStream data, CopyFormat format, Charset encoding) {
        this.data = data;
        this.format = format;
        this.encoding = encoding;
    }

    long lineNumber() {
        return lineNumber;
    }

    /** Returns the fields of the next row, with null for NULL, or null after the last row. */
    @Nullable
    List<@Nullable String> nextRow() throws IOException {
        if (lineNumber == 0 && format.header() && nextLine() == null) {
            return null;
        }
        String text = nextLine();
        if (text == null) {
            return null;
        } else if (format.csv()) {
            return csvFields(lineNumber == 1 && text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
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

    /** Quotes may cover any part of a field. One that has any is never NULL. */
    private @Nullable List<@Nullable String> csvFields(String text) throws IOException {
        if (text.equals("\\.") && isAtEnd()) {
            return null; // psql before version 18 sends the line that ends its input.
        }
        List<@Nullable String> fields = new ArrayList<>();
        StringBuilder field = new StringBuilder();
        boolean inQuotes = false;
        int start = 0;
        for (int i = 0; i <= text.length(); i++) {
            int letter = i < text.length() ? text.charAt(i) : -1;
            if (inQuotes
                    && letter == format.escape()
                    && i + 1 < text.length()
                    && (text.charAt(i + 1) == format.quote() || text.charAt(i + 1) == letter)) {
                field.append(text.charAt(++i));
            } else if (letter == format.quote()) {
                inQuotes = !inQuotes;
            } else if (inQuotes ? letter < 0 : letter == '\r') {
                throw BAD_COPY_FILE_FORMAT.error(
                        inQuotes ? "unterminated CSV quoted field" : "unquoted carriage return found in data");
            } else if (!inQuotes && (letter < 0 || letter == format.delimiter())) {
                fields.add(text.substring(start, i).equals(format.nullText()) ? null : field.toString());
                field.setLength(0);
                start = i + 1;
            } else {
                field.append((char) letter);
            }
        }
        return fields;
    }

    private @Nullable String nextLine() throws IOException {
        int length = 0;
        boolean escaped = false;
        boolean inQuotes = false;
        int octet = read();
        if (octet < 0) {
            return null;
        }
        lineNumber++;
        for (; octet >= 0 && (octet != '\n' || escaped || inQuotes); octet = read()) {
            if (length == MAX_LINE_BYTES) {
                throw PROGRAM_LIMIT_EXCEEDED.error("a line of COPY data is longer than " + MAX_LINE_BYTES + " bytes");
            }
            line = length < line.length ? line : Arrays.copyOf(line, 2 * length);
            line[length++] = (byte) octet;
            inQuotes ^= format.csv() && octet == format.quote() && !escaped;
            escaped = !escaped
                    && (format.csv() ? inQuotes && octet == format.escape() && octet != format.quote() : octet == '\\');
        }
        return Unicode.decode(
                ByteBuffer.wrap(line, 0, length > 0 && line[length - 1] == '\r' ? length - 1 : length), encoding);
    }

    private boolean isAtEnd() throws IOException {
        while (next == filled) {
            next = 0;
            filled = data.read(chunk);
        }
        return filled < 0;
    }

    private int read() throws IOException {
        return isAtEnd() ? -1 : Byte.toUnsignedInt(chunk[next++]);
    }
}
