package dev.miniwal.server.internal.catalog;

import static dev.miniwal.server.internal.wire.Condition.FEATURE_NOT_SUPPORTED;
import static dev.miniwal.server.internal.wire.Condition.SYNTAX_ERROR;
import static dev.miniwal.server.internal.wire.Condition.UNDEFINED_TABLE;

import dev.miniwal.database.spi.WireConnection;
import dev.miniwal.database.spi.WireStatement;
import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.database.sql.SqlType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Prepares a session's statements. There are no system catalogs, so the few queries on them that stock clients cannot
 * do without are known here by their text, and answered from the real tables and types. All else goes to the database.
 */
public final class Catalog {
    private static final int LONGEST_KNOWN_QUERY = 2000;
    private static final Pattern SYSTEM_RELATION = Pattern.compile(
            "(?i)\\b(?:from|join)\\s++((?:pg_catalog\\.)?pg_(?:am|attribute|class|constraint|database|description"
                    + "|extension|index|indexes|namespace|proc|roles|tables|type|user|views)|information_schema\\.\\w++)\\b");

    /** psql's {@code \dt} and bare {@code \d}. A pattern may hold {@code *} and {@code ?}. */
    private static final Pattern LIST_TABLES = shape("""
            SELECT n.nspname as "Schema", c.relname as "Name", CASE c.relkind {[^,]*} END as "Type", \
            pg_catalog.pg_get_userbyid(c.relowner) as "Owner" FROM pg_catalog.pg_class c \
            LEFT JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace \
            {(?:LEFT JOIN pg_catalog.pg_am am ON am.oid = c.relam )?}WHERE c.relkind IN ('r',{[a-zA-Z',]*})\
            {(?: AND n.nspname (?:<>|!~) '\\^?(?:pg_catalog|pg_toast|information_schema)')*+}\
            {(?: AND c.relname OPERATOR\\(pg_catalog.~\\) '\\^\\((?<name>(?:[\\p{L}\\w]|\\.\\*?){1,63})\\)\\$' COLLATE pg_catalog.default)?}\
            {(?: AND n.nspname OPERATOR\\(pg_catalog.~\\) '\\^\\(public\\)\\$' COLLATE pg_catalog.default)?}\
            {(?: AND pg_catalog.pg_table_is_visible\\(c.oid\\))?} ORDER BY 1,2""");

    /** pgbench asks whether a table is an ordinary one before it loads it. */
    private static final Pattern KIND_OF_TABLE =
            shape("SELECT relkind FROM pg_catalog.pg_class WHERE oid=$1::pg_catalog.regclass");

    /** And whether it is partitioned, before a run. */
    private static final Pattern PARTITIONS = shape("""
            select o.n, p.partstrat, pg_catalog.count(i.inhparent) from pg_catalog.pg_class as c {.*} \
            where c.relname = '{(?<name>\\w+)}' and o.n is not null group by 1, 2 order by 1 asc limit 1""");

    /** pgjdbc asks for the name and the kind of a type that it does not know, such as {@code pg_lsn}. */
    private static final Pattern NAME_OF_TYPE = shape("""
            SELECT {pg_catalog.pg_type_is_visible\\(t.oid\\)|n.nspname = ANY\\(current_schemas\\(true\\)\\)}, \
            n.nspname, t.typname FROM pg_catalog.pg_type t JOIN pg_catalog.pg_namespace n ON t.typnamespace = n.oid \
            WHERE t.oid {=|OPERATOR\\(pg_catalog.=\\)} $1""");

    private static final Pattern KIND_OF_TYPE = shape("""
            SELECT typinput{[^,]*} as is_array, typtype, typname, pg_type.oid FROM pg_catalog.pg_type {.*}\
            WHERE pg_type.oid {=|OPERATOR\\(pg_catalog.=\\)} $1 ORDER BY {.*}""");

    private final WireConnection connection;
    private final String user;

    /** With no owners to tell apart, every table is listed as the user's own. */
    public Catalog(WireConnection connection, String user) {
        this.connection = connection;
        this.user = user;
    }

    public WireStatement prepare(String sql, int[] parameterOids) {
        return (WireStatement) recognise(sql).orElseGet(() -> connection.prepare(sql, parameterOids));
    }

    public List<PreparedStatement> prepareScript(String sql) {
        return recognise(sql)
                .filter(answer -> answer.parameterTypes().isEmpty())
                .map(List::of)
                .orElseGet(() -> connection.prepareScript(sql));
    }

    /** The database would blame some word or name in a query on the catalogs. This gives the real cause. */
    public static SqlException explain(SqlException error, String sql) {
        Matcher relation = SYSTEM_RELATION.matcher(sql);
        boolean notUnderstood = FEATURE_NOT_SUPPORTED.describes(error)
                || SYNTAX_ERROR.describes(error)
                || UNDEFINED_TABLE.describes(error);
        return notUnderstood && relation.find()
                ? FEATURE_NOT_SUPPORTED
                        .error("miniwal has no system catalogs, and this query reads " + relation.group(1))
                        .withHint("Of psql's catalog commands, only \\dt works.")
                : error;
    }

    private Optional<PreparedStatement> recognise(String sql) {
        if (sql.length() > LONGEST_KNOWN_QUERY || !sql.contains("pg_catalog.pg_")) {
            return Optional.empty();
        }
        String text = sql.strip().replaceAll("\\s+", " ").replaceFirst(";$", "");
        Matcher query = LIST_TABLES.matcher(text);
        if (query.matches()) {
            return Optional.of(listTables(Objects.toString(query.group("name"), ".*")));
        } else if (query.usePattern(PARTITIONS).matches()) {
            return Optional.of(partitions(query.group("name")));
        } else if (query.usePattern(KIND_OF_TABLE).matches()) {
            return Optional.of(kindOfTable());
        } else if (query.usePattern(NAME_OF_TYPE).matches()) {
            return Optional.of(ofType("select true as visible, 'pg_catalog' as nspname, $1::text as typname"));
        } else if (query.usePattern(KIND_OF_TYPE).matches()) {
            return Optional.of(
                    ofType("select false as is_array, 'b' as typtype, $1::text as typname, $2::int8 as oid"));
        }
        return Optional.empty();
    }

    private PreparedStatement listTables(String namePattern) {
        // LIKE does the matching, since a client's regular expression could run for ever.
        String like = namePattern.replace("_", "\\_").replace(".*", "%").replace('.', '_');
        String row = """
                select 'public' as "Schema", $1::text as "Name", 'table' as "Type", $2::text as "Owner"
                where $1::text like $3::text""";
        return answer(row, List.of(), none -> tables().map(name -> List.of(name, user, like)));
    }

    /** No table is partitioned, and the one schema comes second in the search path, after pg_catalog. */
    private PreparedStatement partitions(String table) {
        return answer(
                "select 2 as n, null::text as partstrat, 0::int8 as count",
                List.of(),
                none -> tables().filter(table::equals).map(found -> List.of()));
    }

    private PreparedStatement kindOfTable() {
        return answer("select 'r' as relkind", List.of(SqlType.TEXT), table -> {
            if (tables().noneMatch(table::equals)) {
                throw UNDEFINED_TABLE.error("relation \"" + table + "\" does not exist");
            }
            return Stream.of(List.of());
        });
    }

    /** Drivers know all the other types without asking. */
    private PreparedStatement ofType(String row) {
        PreparedStatement select = connection.prepare(row, SqlType.TEXT, SqlType.BIGINT);
        return new Answer(
                select,
                List.of(SqlType.BIGINT),
                oid -> Stream.of(SqlType.PG_LSN, SqlType.VOID)
                        .filter(type -> oid.equals(Integer.toString(type.oid())))
                        .map(type -> List.of(type.toString(), oid)));
    }

    private Stream<String> tables() {
        return connection.tables().stream();
    }

    private Answer answer(String row, List<SqlType> parameterTypes, Answer.Finder finder) {
        return new Answer(connection.prepare(row), parameterTypes, finder);
    }

    /** Literal text, but for regular expressions between braces. Those may hold one level of braces themselves. */
    private static Pattern shape(String template) {
        return Pattern.compile("\\Q" + template.replaceAll("\\{((?:[^{}]|\\{[^{}]*})*)}", "\\\\E(?:$1)\\\\Q") + "\\E");
    }
}
