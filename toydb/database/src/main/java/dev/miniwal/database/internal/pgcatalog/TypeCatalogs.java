package dev.miniwal.database.internal.pgcatalog;

import dev.miniwal.database.internal.catalog.EnumType;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.Library;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Enumeration;
import dev.miniwal.database.internal.type.ObjectName;
import dev.miniwal.database.internal.type.Type;

/** Types, the labels of enums, and collations. */
final class TypeCatalogs {
    static final int PG_TYPE = 1247;

    private static final int DEFAULT_COLLATION = 100;
    private static final int C_COLLATION = 950;

    /** Clients know an array by its input function. */
    static final ObjectName ARRAY_IN = new ObjectName(750, "array_in");

    static final ObjectName ENUM_IN = new ObjectName(3506, "enum_in");
    private static final ObjectName NO_FUNCTION = new ObjectName(0, "-");

    private TypeCatalogs() {}

    static void define(Library views) {
        Computed.define(views, "pg_type", PG_TYPE, """
                oid oid, typname name, typnamespace oid, typowner oid = 10, typlen int2, typtype char, typcategory char,
                typispreferred bool, typisdefined bool = t, typdelim char, typrelid oid = 0, typelem oid, typarray oid,
                typinput regproc, typstorage char, typnotnull bool = f, typbasetype oid = 0, typtypmod int4 = -1,
                typndims int4 = 0, typcollation oid, typdefault text = null, typacl text[] = null""", TypeCatalogs::types);
        Computed.define(
                views,
                "pg_enum",
                3501,
                "oid oid, enumtypid oid, enumsortorder float4, enumlabel name",
                TypeCatalogs::labels);
        Computed.define(
                views,
                "pg_collation",
                3456,
                "oid oid, collname name, collnamespace oid = 11, collowner oid = 10",
                (context, out) -> {
                    out.row(DEFAULT_COLLATION, "default");
                    out.row(C_COLLATION, "C");
                });
    }

    private static void types(Context context, Computed.Output out) {
        for (Base base : Base.values()) {
            if (base.oid() != 0) {
                withItsArray(
                        Type.of(base),
                        base.shortName(),
                        Schema.PG_CATALOG.oid(),
                        base == Base.ANYELEMENT ? 0 : base.arrayOid(),
                        out);
            }
        }
        for (EnumType type : context.catalog().all(EnumType.class)) {
            withItsArray(
                    context.catalog().typeOf(type), type.name(), type.title().schema(), type.arrayOid(), out);
        }
    }

    private static void withItsArray(Type type, String name, int schema, int arrayOid, Computed.Output out) {
        row(type, name, schema, arrayOid, out);
        if (arrayOid != 0) {
            row(type.array(), "_" + name, schema, 0, out);
        }
    }

    private static void row(Type type, String name, int schema, int arrayOid, Computed.Output out) {
        Base base = type.base();
        out.row(
                type.oid(),
                name,
                schema,
                base.length(),
                base == Base.ENUM ? 'e' : base.category() == 'P' || base == Base.UNKNOWN ? 'p' : 'b',
                base.category(),
                base.isPreferred(),
                ',',
                type.isArray() ? type.element().oid() : 0,
                arrayOid,
                base == Base.ARRAY ? ARRAY_IN : base == Base.ENUM ? ENUM_IN : NO_FUNCTION,
                storage(type),
                collation(type));
    }

    private static void labels(Context context, Computed.Output out) {
        for (EnumType type : context.catalog().all(EnumType.class)) {
            int number = 0;
            for (Enumeration.Label label : type.labels()) {
                out.row(
                        RelationCatalogs.oidOfPart(type.oid(), number++),
                        type.oid(),
                        (double) (float) label.rank(),
                        label.text());
            }
        }
    }

    /** How PostgreSQL would store it. */
    static char storage(Type type) {
        return type.base() == Base.NUMERIC ? 'm' : type.base().length() == -1 ? 'x' : 'p';
    }

    static int collation(Type type) {
        Base base = (type.isArray() ? type.element() : type).base();
        return base == Base.NAME ? C_COLLATION : base.isString() ? DEFAULT_COLLATION : 0;
    }
}
