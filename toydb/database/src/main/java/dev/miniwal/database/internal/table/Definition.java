package dev.miniwal.database.internal.table;

import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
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
        FieldWriter out = new FieldWriter();
        out.putVarying(FORMAT);
        out.putVarying(columns.size());
        for (Attribute column : columns) {
            out.putText(column.name);
            out.putVarying(column.type.base().oid());
            out.putVarying(column.type.modifier());
            out.putBoolean(column.notNull);
            out.putBoolean(column.serial);
            out.putText(column.defaultSql);
        }
        out.putText(keyName);
        out.putVarying(key.size());
        key.forEach(out::putVarying);
        return out.toArray();
    }

    static Definition decode(String name, byte[] bytes) {
        FieldReader in = new FieldReader(bytes);
        long format = in.getVarying();
        if (format != FORMAT) {
            throw unsupported("format " + format + " of the definition of table " + quote(name));
        }
        List<Attribute> columns = new ArrayList<>();
        for (long left = in.getVarying(); left > 0; left--) {
            String column = in.getText();
            Type type = new Type(SqlType.ofOid(in.getVaryingInt()).orElseThrow(), in.getVaryingInt());
            columns.add(new Attribute(column, type, in.getBoolean(), in.getBoolean(), in.getText()));
        }
        String keyName = in.getText();
        List<Integer> key = new ArrayList<>();
        for (long left = in.getVarying(); left > 0; left--) {
            key.add(in.getVaryingInt());
        }
        return new Definition(name, columns, key, keyName);
    }
}
