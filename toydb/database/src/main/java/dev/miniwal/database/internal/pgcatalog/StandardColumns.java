package dev.miniwal.database.internal.pgcatalog;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.View;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.Library;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Modifiers;
import dev.miniwal.database.internal.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code information_schema.columns}, which describes a type in the SQL standard's terms. */
final class StandardColumns {
    private static final int LONGEST_TEXT = 1 << 30;
    private static final int BYTES_PER_CHARACTER = 4;
    private static final int DEFAULT_DIGITS = 6;

    private StandardColumns() {}

    static void define(Library views) {
        Computed.define(views, "information_schema.columns", 13_004, """
                table_catalog name, table_schema name, table_name name, column_name name, ordinal_position int4,
                column_default varchar, is_nullable varchar, data_type varchar, character_maximum_length int4,
                character_octet_length int4, numeric_precision int4, numeric_precision_radix int4, numeric_scale int4,
                datetime_precision int4, character_set_name name = null, collation_name name = null,
                domain_catalog name = null, domain_schema name = null, domain_name name = null, udt_catalog name,
                udt_schema name, udt_name name, is_identity varchar, identity_generation varchar,
                is_generated varchar = NEVER, generation_expression varchar = null, is_updatable varchar""", StandardColumns::all);
    }

    private static void all(Context context, Computed.Output out) {
        for (Definition relation : context.catalog().all()) {
            List<Attribute> columns = relation instanceof Table || relation instanceof View
                    ? RelationCatalogs.columnsOf(relation, context)
                    : List.of();
            for (int i = 0; i < columns.size(); i++) {
                if (!columns.get(i).isDropped()) {
                    row(relation, columns.get(i), i + 1, context, out);
                }
            }
        }
    }

    private static void row(Definition relation, Attribute column, int number, Context context, Computed.Output out) {
        Catalog catalog = context.catalog();
        Type type = column.type();
        Base base = type.base();
        StoredSql value = RelationCatalogs.shownDefault(column);
        Definition enumType = catalog.find(Table.enumOf(type));
        Integer length = base.isString() && type.modifier() >= 0 ? Modifiers.length(type) : null;
        boolean identity = column.identity() != Attribute.Identity.NONE;
        out.row(
                context.databaseName(),
                catalog.schemaOf(relation).name(),
                relation.name(),
                column.name(),
                number,
                value != null && relation instanceof Table table ? Binding.deparse(context, table, value, type) : null,
                yesOrNo(!column.notNull()),
                type.isArray() ? "ARRAY" : enumType != null ? "USER-DEFINED" : type.toString(),
                length,
                !base.isString() || base == Base.NAME
                        ? null
                        : length == null ? LONGEST_TEXT : length * BYTES_PER_CHARACTER,
                precision(type),
                !base.isNumber() ? null : base == Base.NUMERIC ? 10 : 2,
                scale(type),
                fractionDigits(type),
                context.databaseName(),
                (enumType == null ? Schema.PG_CATALOG : catalog.schemaOf(enumType)).name(),
                (type.isArray() ? "_" : "")
                        + (enumType != null
                                ? enumType.name()
                                : (type.isArray() ? type.element() : type)
                                        .base()
                                        .shortName()),
                yesOrNo(identity),
                identity ? column.identity().name().replace('_', ' ') : null,
                yesOrNo(relation instanceof Table));
    }

    private static @Nullable Integer precision(Type type) {
        return switch (type.base()) {
            case SMALLINT, INTEGER, BIGINT -> Byte.SIZE * type.base().length();
            case REAL -> 24;
            case DOUBLE -> 53;
            case NUMERIC -> type.modifier() < 0 ? null : Modifiers.precision(type);
            default -> null;
        };
    }

    private static @Nullable Integer scale(Type type) {
        if (type.base() == Base.NUMERIC && type.modifier() >= 0) {
            return Modifiers.scale(type);
        }
        return type.base().isInteger() ? 0 : null;
    }

    private static @Nullable Integer fractionDigits(Type type) {
        return switch (type.base()) {
            case DATE -> 0;
            // An interval's fields are in the upper half, and no precision is all ones.
            case TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> Math.min(type.modifier() & 0xFFFF, DEFAULT_DIGITS);
            default -> null;
        };
    }

    private static String yesOrNo(boolean truth) {
        return truth ? "YES" : "NO";
    }
}
