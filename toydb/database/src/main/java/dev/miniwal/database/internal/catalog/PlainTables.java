package dev.miniwal.database.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.field.FieldReader;
import dev.miniwal.database.internal.field.FieldWriter;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Format 1 of a definition, which is for a table in {@code public} with at most a primary key, defaults and serials. A
 * table is still written so if that loses nothing. Its oid is its file's number, and its members' are derived from that.
 *
 * <pre>
 * 1; the columns, each a name, a type's oid, a modifier, not null, serial and a default; the key's name; its columns
 * </pre>
 */
public final class PlainTables {
    static final int FORMAT = 1;

    public static final int KEY_INDEX = 1;
    public static final int KEY_CONSTRAINT = 2;
    public static final int FIRST_SERIAL = 3;
    private static final int MEMBER_SHIFT = 24;
    private static final int MAX_NAME_BYTES = 63;

    private PlainTables() {}

    static int memberOid(int table, int member) {
        return table + (member << MEMBER_SHIFT);
    }

    /** Whether that oid is positive, and no other table's. */
    static boolean canDerive(int table, int member) {
        return table >> MEMBER_SHIFT == 0 && member <= Byte.MAX_VALUE;
    }

    /** PostgreSQL's name for a member, such as {@code orders_id_seq}. The longer of the first two parts is cut to fit. */
    public static String memberName(String table, String columns, String suffix) {
        int room = MAX_NAME_BYTES - suffix.length() - (columns.isEmpty() ? 1 : 2);
        int first = table.getBytes(UTF_8).length;
        int second = columns.getBytes(UTF_8).length;
        while (first + second > room) {
            if (first > second) {
                first--;
            } else {
                second--;
            }
        }
        return Unicode.cut(table, first) + (columns.isEmpty() ? "" : "_" + Unicode.cut(columns, second)) + "_" + suffix;
    }

    /** Returns null if the format cannot hold the table. */
    static byte @Nullable [] encode(Table table, int file) {
        if (table.columns().stream().anyMatch(column -> Table.enumOf(column.type()) != 0)) {
            return null;
        }
        FieldWriter out = new FieldWriter();
        out.putVarying(FORMAT);
        out.putVarying(table.columns().size());
        Set<Integer> serials = table.serials().stream().map(Sequence::column).collect(Collectors.toSet());
        for (int i = 0; i < table.columns().size(); i++) {
            Attribute column = table.columns().get(i);
            StoredSql defaultValue = column.defaultValue();
            out.putText(column.name());
            out.putVarying(column.type().oid());
            out.putVarying(column.type().modifier());
            out.putBoolean(column.notNull());
            out.putBoolean(serials.contains(i));
            out.putText(defaultValue == null || serials.contains(i) ? "" : defaultValue.sql());
        }
        out.putText(table.primaryKey().map(Index::name).orElse(""));
        out.putList(table.primaryKey().map(Index::columns).orElse(List.of()), column -> out.putVarying(column));
        FieldReader again = new FieldReader(out.toArray());
        again.getVarying();
        return decode(table.name(), file, again).equals(table) ? out.toArray() : null;
    }

    static Table decode(String name, int oid, FieldReader in) {
        int schema = Schema.PUBLIC.oid();
        List<Attribute> columns = new ArrayList<>();
        List<Sequence> serials = new ArrayList<>();
        for (long left = in.getVarying(); left > 0; left--) {
            Attribute column = Attribute.of(
                            in.getText(),
                            requireNonNull(Type.builtIn(in.getVaryingInt())).withModifier(in.getVaryingInt()))
                    .withNotNull(in.getBoolean());
            boolean serial = in.getBoolean();
            String sql = in.getText();
            StoredSql defaultValue = sql.isEmpty() ? null : StoredSql.of(sql);
            if (serial) {
                Title title = new Title(
                        memberOid(oid, FIRST_SERIAL + serials.size()), schema, memberName(name, column.name(), "seq"));
                serials.add(new Sequence(title, Sequence.Steps.of(column.type()), oid, columns.size(), true));
                defaultValue = StoredSql.nextValueOf(title);
            }
            columns.add(column.withDefault(defaultValue, Attribute.Identity.NONE));
        }
        String keyName = in.getText();
        List<Index.Key> keys = in.getList(() -> Index.Key.of(in.getVaryingInt()));
        keys.forEach(key -> columns.set(key.column(), columns.get(key.column()).withNotNull(true)));
        Index key = new Index(
                new Title(memberOid(oid, KEY_INDEX), schema, keyName),
                oid,
                Index.Role.PRIMARY_KEY,
                new Title(memberOid(oid, KEY_CONSTRAINT), schema, keyName),
                keys,
                List.of(),
                true,
                null);
        return new Table(
                new Title(oid, schema, name), columns, keys.isEmpty() ? List.of() : List.of(key), List.of(), serials);
    }
}
