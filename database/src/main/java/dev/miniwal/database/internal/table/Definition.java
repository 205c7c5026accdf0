package dev.miniwal.database.internal.table;

import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import net.openhft.chronicle.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says of a table.
 *
 * @param key the numbers of the primary key's columns; with none, rows get a hidden key
 */
public record Definition(String name, List<Attribute> columns, List<Integer> key, String keyName) {
    private static final int FORMAT = 1;

    /**
     * A column.
     *
     * @param defaultSql the text of its default, or empty
     */
    public record Attribute(String name, Type type, boolean notNull, boolean serial, String defaultSql) {}

    /** Returns -1 if there is no such column. */
    public int indexOf(String column) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name.equals(column)) {
                return i;
            }
        }
        return -1;
    }

    public Definition withKey(List<Integer> keyColumns, @Nullable String constraint) {
        return new Definition(name, columns, keyColumns, constraint == null ? name + "_pkey" : constraint);
    }

    byte[] encode() {
        Bytes<byte[]> out = Bytes.allocateElasticOnHeap();
        out.writeStopBit(FORMAT).writeStopBit(columns.size());
        for (Attribute column : columns) {
            writeText(out, column.name);
            out.writeStopBit(column.type.base().oid()).writeStopBit(column.type.modifier());
            out.writeBoolean(column.notNull).writeBoolean(column.serial);
            writeText(out, column.defaultSql);
        }
        writeText(out, keyName);
        out.writeStopBit(key.size());
        key.forEach(column -> out.writeStopBit(column.longValue()));
        return out.toByteArray();
    }

    static Definition decode(String name, byte[] bytes) {
        Bytes<byte[]> in = Bytes.wrapForRead(bytes);
        long format = in.readStopBit();
        if (format != FORMAT) {
            throw unsupported("format " + format + " of the definition of table " + quote(name));
        }
        List<Attribute> columns = new ArrayList<>();
        for (long left = in.readStopBit(); left > 0; left--) {
            String column = readText(in);
            Type type = new Type(SqlType.ofOid((int) in.readStopBit()).orElseThrow(), (int) in.readStopBit());
            columns.add(new Attribute(column, type, in.readBoolean(), in.readBoolean(), readText(in)));
        }
        String keyName = readText(in);
        List<Integer> key = new ArrayList<>();
        for (long left = in.readStopBit(); left > 0; left--) {
            key.add((int) in.readStopBit());
        }
        return new Definition(name, columns, key, keyName);
    }

    /** Chronicle's own {@code writeUtf8} prints a complaint on a JVM without flags. */
    private static void writeText(Bytes<?> out, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeStopBit(bytes.length).write(bytes);
    }

    private static String readText(Bytes<?> in) {
        byte[] bytes = new byte[(int) in.readStopBit()];
        in.read(bytes);
        return new String(bytes, UTF_8);
    }
}
