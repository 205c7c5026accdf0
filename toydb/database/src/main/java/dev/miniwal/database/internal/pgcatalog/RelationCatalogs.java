package dev.miniwal.database.internal.pgcatalog;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.EnumType;
import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.Sequence;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.View;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.Library;
import dev.miniwal.database.internal.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tables, views, indexes and sequences, and their columns. */
final class RelationCatalogs {
    static final int PG_CLASS = 1259;

    private static final List<Attribute> OF_A_SEQUENCE = List.of(
            Attribute.of("last_value", Type.BIGINT).withNotNull(true),
            Attribute.of("is_called", Type.BOOLEAN).withNotNull(true));

    private RelationCatalogs() {}

    static void define(Library views) {
        Computed.define(views, "pg_class", PG_CLASS, """
                oid oid, relname name, relnamespace oid, reltype oid = 0, reloftype oid = 0, relowner oid = 10, relam oid,
                relfilenode oid = 0, reltablespace oid = 0, relpages int4 = 0, reltuples float4 = -1,
                relallvisible int4 = 0, reltoastrelid oid = 0, relhasindex bool, relisshared bool = f,
                relpersistence char, relkind char, relnatts int2, relchecks int2, relhasrules bool = f,
                relhastriggers bool, relhassubclass bool = f, relrowsecurity bool = f, relforcerowsecurity bool = f,
                relispopulated bool = t, relreplident char, relispartition bool = f, relacl text[] = null,
                reloptions text[] = null, relpartbound text = null""", RelationCatalogs::classes);
        Computed.define(views, "pg_attribute", 1249, """
                attrelid oid, attname name, atttypid oid, attlen int2, attnum int2, atttypmod int4, attndims int2,
                attstorage char, attcompression char = '', attnotnull bool, atthasdef bool, attidentity char,
                attgenerated char = '', attisdropped bool, attislocal bool = t, attinhcount int2 = 0, attcollation oid,
                attstattarget int2 = null, attacl text[] = null, attoptions text[] = null, attfdwoptions text[] = null""", RelationCatalogs::attributes);
        Computed.define(
                views, "pg_attrdef", 2604, "oid oid, adrelid oid, adnum int2, adbin text", RelationCatalogs::defaults);
        Computed.define(views, "pg_index", 2610, """
                indexrelid oid, indrelid oid, indnatts int2, indnkeyatts int2, indisunique bool, indnullsnotdistinct bool,
                indisprimary bool, indisexclusion bool = f, indimmediate bool = t, indisclustered bool = f,
                indisvalid bool = t, indisready bool = t, indislive bool = t, indisreplident bool = f, indkey int2vector,
                indoption int2vector, indexprs text, indpred text""", RelationCatalogs::indexes);
        Computed.define(views, "pg_sequence", 2224, """
                seqrelid oid, seqtypid oid, seqstart int8, seqincrement int8, seqmax int8, seqmin int8, seqcache int8,
                seqcycle bool""", RelationCatalogs::sequences);
        Computed.define(views, "pg_depend", 2608, """
                classid oid = 1259, objid oid, objsubid int4 = 0, refclassid oid = 1259, refobjid oid, refobjsubid int4,
                deptype char""", RelationCatalogs::owners);
    }

    static List<Definition> relations(Context context) {
        return context.catalog().all().stream()
                .filter(found -> !(found instanceof Schema || found instanceof EnumType))
                .toList();
    }

    /** For a part that has no oid of its own, such as a default. It is above all that are stored. */
    static long oidOfPart(int whole, int number) {
        return (1L << 31) + ((long) whole * 1601 + number) % (1L << 31);
    }

    private static void classes(Context context, Computed.Output out) {
        Catalog catalog = context.catalog();
        for (Definition relation : relations(context)) {
            Table table = relation instanceof Table found ? found : null;
            char kind = table != null ? 'r' : relation instanceof Index ? 'i' : relation instanceof View ? 'v' : 'S';
            out.row(
                    relation.oid(),
                    relation.name(),
                    relation.title().schema(),
                    kind == 'r' ? ClusterCatalogs.HEAP : kind == 'i' ? ClusterCatalogs.BTREE : 0,
                    table != null && !table.indexes().isEmpty(),
                    catalog.schemaOf(relation).isTemporary() ? 't' : catalog.isUnlogged(relation) ? 'u' : 'p',
                    kind,
                    relation instanceof Index index
                            ? columnNumbers(index).size()
                            : columnsOf(relation, context).size(),
                    table == null ? 0 : table.checks().size(),
                    // PostgreSQL keeps foreign keys by triggers, and psql looks for them only where there are some.
                    table != null
                            && !(table.foreignKeys().isEmpty()
                                    && catalog.referencesTo(table.oid()).isEmpty()),
                    kind == 'r' ? 'd' : 'n');
        }
    }

    /** Dropped ones too. */
    static List<Attribute> columnsOf(Definition relation, Context context) {
        if (relation instanceof Index index) {
            Table table = context.catalog().table(index.table());
            return Stream.concat(
                            index.keys().stream(), index.included().stream().map(Index.Key::of))
                    .map(key -> columnOf(key, table, context))
                    .toList();
        }
        return relation instanceof Table table
                ? table.columns()
                : relation instanceof View view ? view.columns() : OF_A_SEQUENCE;
    }

    private static Attribute columnOf(Index.Key key, Table table, Context context) {
        if (key.expression() == null) {
            Attribute column = table.columns().get(key.column());
            return Attribute.of(column.name(), column.type());
        }
        return Attribute.of(
                DefinitionText.functionOf(Binding.deparse(context, table, key.expression(), false))
                        .orElse("expr"),
                new Binding(context, Binding.newTables(context), null)
                        .stored(table, key.expression(), 0)
                        .type());
    }

    private static void attributes(Context context, Computed.Output out) {
        for (Definition relation : relations(context)) {
            int number = 0;
            for (Attribute column : columnsOf(relation, context)) {
                Type type = column.type();
                number++;
                out.row(
                        relation.oid(),
                        column.isDropped() ? "........pg.dropped." + number + "........" : column.name(),
                        column.isDropped() ? 0 : type.oid(),
                        type.base().length(),
                        number,
                        type.modifier(),
                        type.isArray() ? 1 : 0,
                        TypeCatalogs.storage(type),
                        column.notNull(),
                        shownDefault(column) != null,
                        switch (column.identity()) {
                            case NONE -> "";
                            case BY_DEFAULT -> "d";
                            case ALWAYS -> "a";
                        },
                        column.isDropped(),
                        TypeCatalogs.collation(type));
            }
        }
    }

    static @Nullable StoredSql shownDefault(Attribute column) {
        return column.identity() == Attribute.Identity.NONE ? column.defaultValue() : null;
    }

    private static void defaults(Context context, Computed.Output out) {
        for (Table table : context.catalog().all(Table.class)) {
            for (int column : table.liveColumns()) {
                StoredSql value = shownDefault(table.columns().get(column));
                if (value != null) {
                    out.row(
                            oidOfPart(table.oid(), column),
                            table.oid(),
                            column + 1,
                            Binding.deparse(
                                    context,
                                    table,
                                    value,
                                    table.columns().get(column).type()));
                }
            }
        }
    }

    /** Counted from 1, with 0 for an expression. */
    private static List<Integer> columnNumbers(Index index) {
        return Stream.concat(index.columns().stream(), index.included().stream())
                .map(column -> column + 1)
                .toList();
    }

    private static void indexes(Context context, Computed.Output out) {
        for (Table table : context.catalog().all(Table.class)) {
            for (Index index : table.indexes()) {
                List<Integer> numbers = columnNumbers(index);
                String expressions = index.keys().stream()
                        .map(Index.Key::expression)
                        .filter(Objects::nonNull)
                        .map(sql -> Binding.deparse(context, table, sql, false))
                        .collect(Collectors.joining(", "));
                out.row(
                        index.oid(),
                        table.oid(),
                        numbers.size(),
                        index.keys().size(),
                        index.isUnique(),
                        !index.nullsDistinct(),
                        index.isPrimary(),
                        numbers,
                        index.keys().stream()
                                .map(key -> (key.descending() ? 1 : 0) + (key.nullsFirst() ? 2 : 0))
                                .toList(),
                        expressions.isEmpty() ? null : expressions,
                        index.condition() == null ? null : Binding.deparse(context, table, index.condition(), false));
            }
        }
    }

    private static void sequences(Context context, Computed.Output out) {
        for (Sequence sequence : context.catalog().all(Sequence.class)) {
            Sequence.Steps steps = sequence.steps();
            out.row(
                    sequence.oid(),
                    steps.type().oid(),
                    steps.start(),
                    steps.increment(),
                    steps.max(),
                    steps.min(),
                    steps.cache(),
                    steps.cycle());
        }
    }

    /** Of all dependencies, clients ask only which column owns a sequence. */
    private static void owners(Context context, Computed.Output out) {
        for (Sequence sequence : context.catalog().all(Sequence.class)) {
            if (context.catalog().find(sequence.table()) instanceof Table table) {
                boolean identity = table.columns().get(sequence.column()).identity() != Attribute.Identity.NONE;
                out.row(sequence.oid(), table.oid(), sequence.column() + 1, identity ? 'i' : 'a');
            }
        }
    }
}
