package dev.miniwal.database.internal.pgcatalog;

import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.Check;
import dev.miniwal.database.internal.catalog.Constraint;
import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.Title;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * A constraint of any kind, as {@code pg_constraint} lists it.
 *
 * @param kind p for a primary key, u for unique, f for a foreign key, c for a check and n for NOT NULL
 * @param source the {@link Index}, {@link ForeignKey}, {@link Check} or {@link Attribute} that it is
 */
record ListedConstraint(
        long oid, String name, String comment, char kind, Table table, List<Integer> columns, Object source) {
    private record Listing(long version, Map<Long, ListedConstraint> byOid) {}

    /** A query may look up each constraint in turn, so a session's are kept until its definitions change. */
    private static final Map<Catalog, Listing> LISTINGS = Collections.synchronizedMap(new WeakHashMap<>());

    static Map<Long, ListedConstraint> byOid(Catalog catalog) {
        Listing listing = LISTINGS.get(catalog.refresh());
        if (listing == null || listing.version != catalog.version()) {
            listing = new Listing(catalog.version(), new LinkedHashMap<>());
            for (Table table : catalog.all(Table.class)) {
                for (ListedConstraint constraint : of(table)) {
                    listing.byOid.put(constraint.oid, constraint);
                }
            }
            LISTINGS.put(catalog, listing);
        }
        return listing.byOid;
    }

    private static List<ListedConstraint> of(Table table) {
        List<ListedConstraint> all = new ArrayList<>();
        for (int number : table.liveColumns()) {
            Attribute column = table.columns().get(number);
            if (column.notNull()) {
                all.add(new ListedConstraint(
                        RelationCatalogs.oidOfPart(table.oid(), number),
                        table.name() + "_" + column.name() + "_not_null",
                        "",
                        'n',
                        table,
                        List.of(number),
                        column));
            }
        }
        for (Index index : table.indexes()) {
            if (index.constraint() != null) {
                all.add(titled(index.constraint(), index.isPrimary() ? 'p' : 'u', table, index.columns(), index));
            }
        }
        for (Check check : table.checks()) {
            all.add(titled(
                    check.title(),
                    'c',
                    table,
                    check.condition().columnsOf(table.oid()).stream().sorted().toList(),
                    check));
        }
        table.foreignKeys().forEach(key -> all.add(titled(key.title(), 'f', table, key.columns(), key)));
        return all;
    }

    private static ListedConstraint titled(Title title, char kind, Table table, List<Integer> columns, Object source) {
        return new ListedConstraint(title.oid(), title.name(), title.comment(), kind, table, columns, source);
    }

    boolean isValid() {
        return !(source instanceof Constraint constraint) || constraint.valid();
    }
}
