package dev.miniwal.tests.stacks;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What pgjdbc and the standard's views say of the objects in described.sql. */
final class MetadataStack {
    private MetadataStack() {}

    static void run(Trial trial) throws SQLException {
        try (Connection connection = trial.pool.getConnection()) {
            DatabaseMetaData about = connection.getMetaData();
            trial.see("place", connection.getCatalog() + "." + connection.getSchema());
            trial.see("keywords", about.getSQLKeywords());
            trial.see(
                    "limits",
                    List.of(
                            about.getMaxTableNameLength(),
                            about.getMaxColumnsInIndex(),
                            about.getDefaultTransactionIsolation()));
            see(trial, "schemas", about.getSchemas());
            see(trial, "types", about.getUDTs(null, "public", "mood", null));
            see(trial, "functions", about.getFunctions(null, "public", "%"));
            see(trial, "procedures", about.getProcedures(null, "public", "%"));
            for (String schema : List.of("public", "sales")) {
                see(trial, "tables", about.getTables(connection.getCatalog(), schema, "%", null));
            }
            for (String name : List.of("public.customers", "public.orders", "sales.lines", "public.big_orders")) {
                table(trial, about, name.split("\\.")[0], name.split("\\.")[1]);
            }
            trial.see(
                    "by name",
                    connection.createArrayOf("mood", new String[] {"sad"}).getBaseTypeName());
            ResultSet types = about.getTypeInfo();
            Map<String, Integer> codes = new HashMap<>();
            while (types.next()) {
                codes.put(types.getString("TYPE_NAME"), types.getInt("DATA_TYPE"));
            }
            Stream.of("int4", "bigserial", "_text", "jsonb", "mood", "timestamptz")
                    .forEach(type -> trial.see(type, codes.get(type)));
            ResultSetMetaData result = connection
                    .createStatement()
                    .executeQuery("select c.*, o.id as number, total + 1 from customers c, orders o")
                    .getMetaData();
            for (int i = 1; i <= result.getColumnCount(); i++) {
                trial.see(
                        result.getColumnLabel(i),
                        List.of(
                                result.getTableName(i),
                                result.getColumnTypeName(i),
                                result.isNullable(i),
                                result.isAutoIncrement(i),
                                result.getPrecision(i)));
            }
        }
        standardViews(trial);
    }

    private static void table(Trial trial, DatabaseMetaData about, String schema, String table) throws SQLException {
        see(trial, "columns", about.getColumns(null, schema, table, "%"));
        see(trial, "primary key", about.getPrimaryKeys(null, schema, table));
        see(trial, "imported", about.getImportedKeys(null, schema, table));
        see(trial, "exported", about.getExportedKeys(null, schema, table));
        see(trial, "indexes", about.getIndexInfo(null, schema, table, false, true));
        see(trial, "row identifier", about.getBestRowIdentifier(null, schema, table, 0, true));
    }

    private static void standardViews(Trial trial) {
        Map<String, String> views = new TreeMap<>(Map.of(
                "tables",
                "table_schema",
                "sequences",
                "sequence_schema",
                "table_constraints",
                "table_schema",
                "key_column_usage",
                "table_schema",
                "constraint_column_usage",
                "table_schema",
                "referential_constraints",
                "constraint_schema",
                "check_constraints",
                "constraint_schema"));
        views.forEach((view, schema) -> trial
                .jdbc
                .queryForList(
                        "select * from information_schema." + view + " where " + schema + " in ('public', 'sales')")
                .stream()
                .map(Object::toString)
                .sorted()
                .forEach(row -> trial.see(view, row)));
        trial.seeRows("""
                select table_name, column_name, ordinal_position, column_default, is_nullable, data_type, udt_schema, udt_name,
                       character_maximum_length, character_octet_length, numeric_precision, numeric_precision_radix,
                       numeric_scale, datetime_precision, is_identity, identity_generation, is_updatable
                from information_schema.columns where table_schema in ('public', 'sales') order by 1, 3""");
        trial.seeRows("select * from pg_tables where schemaname = 'public' order by 2");
        trial.seeRows("select * from pg_sequences order by 2");
        trial.seeRows("select enumlabel, enumsortorder from pg_enum order by 2");
        trial.seeRows("""
                select obj_description('orders'::regclass, 'pg_class'), col_description('orders'::regclass, 4),
                       to_regclass('sales.lines')::text, to_regclass('missing')::text as missing""");
        trial.seeSchema();
    }

    /** An index's size is an estimate, which miniwal does not keep. */
    private static void see(Trial trial, String what, ResultSet rows) throws SQLException {
        while (rows.next()) {
            List<String> values = new ArrayList<>();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                if (!rows.getMetaData().getColumnLabel(i).matches("(?i)cardinality|pages")) {
                    values.add(rows.getString(i));
                }
            }
            if (!values.contains("pg_toast")) {
                trial.see(what, values);
            }
        }
    }
}
