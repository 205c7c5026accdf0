package dev.miniwal.database.internal.pgcatalog;

import static dev.miniwal.database.internal.function.ObjectNames.OWNER;
import static dev.miniwal.database.internal.function.Routine.Kind.STABLE;

import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.function.Library;
import java.util.List;

/** What stands around the relations: schemas, the one database, and the one user, who may do anything. */
final class ClusterCatalogs {
    static final int PG_NAMESPACE = 2615;
    static final int HEAP = 2;
    static final int BTREE = 403;

    private static final int DATABASE_OWNER = 6171;
    private static final long UTF8 = 6;

    private ClusterCatalogs() {}

    static void define(Library functions, Library views) {
        Computed.define(
                views,
                "pg_namespace",
                PG_NAMESPACE,
                "oid oid, nspname name, nspowner oid, nspacl text[] = null",
                (context, out) -> context.catalog()
                        .all(Schema.class)
                        .forEach(schema -> out.row(
                                schema.oid(),
                                schema.name(),
                                schema.oid() == Schema.PUBLIC.oid() ? DATABASE_OWNER : OWNER)));
        Computed.define(views, "pg_database", 1262, """
                oid oid = 5, datname name, datdba oid = 10, encoding int4 = 6, datlocprovider char = c,
                datistemplate bool = f, datallowconn bool = t, datconnlimit int4 = -1, dattablespace oid = 1663,
                datcollate text = C, datctype text = C, datlocale text = null, daticulocale text = null,
                daticurules text = null, datacl text[] = null""", (context, out) -> out.row(context.databaseName()));
        Computed.define(views, "pg_roles", 12_001, """
                rolname name, rolsuper bool = t, rolinherit bool = t, rolcreaterole bool = t, rolcreatedb bool = t,
                rolcanlogin bool = t, rolreplication bool = t, rolconnlimit int4 = -1, rolvaliduntil timestamptz = null,
                rolbypassrls bool = t, oid oid = 10""", (context, out) -> out.row(context.user()));
        Computed.define(
                views,
                "pg_tablespace",
                1213,
                "oid oid = 1663, spcname name = pg_default, spcowner oid = 10",
                (context, out) -> out.row());
        Computed.define(views, "pg_am", 2601, "oid oid, amname name, amtype char", (context, out) -> {
            out.row(HEAP, "heap", 't');
            out.row(BTREE, "btree", 'i');
        });

        functions.define(
                "pg_get_userbyid(oid) name",
                STABLE,
                a -> a.integer(0) == OWNER
                        ? a.context().user()
                        : a.integer(0) == DATABASE_OWNER ? "pg_database_owner" : "unknown (OID=" + a.integer(0) + ")");
        functions.define("pg_encoding_to_char(int4) name", STABLE, a -> a.integer(0) == UTF8 ? "UTF8" : "");
        for (String user : List.of("", "name, ")) {
            for (String kind : List.of("table", "sequence")) {
                functions.define("has_" + kind + "_privilege(" + user + "regclass, text) bool", STABLE, a -> true);
            }
            functions.define("has_schema_privilege(" + user + "regnamespace, text) bool", STABLE, a -> true);
            functions.define("has_schema_privilege(" + user + "text, text) bool", STABLE, a -> {
                a.context().searchPath().requireSchema(a.text(a.size() - 2), 0);
                return true;
            });
        }
    }
}
