package dev.miniwal.tests.stacks;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.jooq.tools.jdbc.JDBCUtils;

final class JooqStack {
    private static final Table<?> SHELF = DSL.table(DSL.name("shelf"));
    private static final Table<?> BOOK = DSL.table(DSL.name("book"));
    private static final Field<Integer> ID = DSL.field(DSL.name("id"), SQLDataType.INTEGER.identity(true));
    private static final Field<String> LABEL =
            DSL.field(DSL.name("label"), SQLDataType.VARCHAR(20).notNull());
    private static final Field<String> TITLE = DSL.field(DSL.name("title"), SQLDataType.CLOB);
    private static final Field<Integer> PLACE = DSL.field(DSL.name("place"), SQLDataType.INTEGER);
    private static final Field<BigDecimal> PRICE = DSL.field(DSL.name("price"), SQLDataType.NUMERIC(6, 2));

    private JooqStack() {}

    static void run(Trial trial) throws SQLException {
        System.setProperty("org.jooq.no-logo", "true");
        System.setProperty("org.jooq.no-tips", "true");
        SQLDialect dialect;
        try (Connection connection = trial.pool.getConnection()) {
            dialect = JDBCUtils.dialect(connection);
        }
        DSLContext sql = DSL.using(trial.pool, dialect);
        sql.createTable(SHELF).columns(ID, LABEL).primaryKey(ID).unique(LABEL).execute();
        sql.createTableIfNotExists(BOOK)
                .columns(TITLE, PLACE)
                .constraints(
                        DSL.primaryKey(TITLE),
                        DSL.foreignKey(PLACE).references(SHELF).onDeleteCascade())
                .execute();
        sql.alterTable(BOOK).add(PRICE).execute();
        sql.createIndex("by_place").on(BOOK, PLACE).execute();
        sql.createSequence("loans").startWith(5).execute();
        trial.seeSchema();

        trial.see(
                "ids",
                sql.insertInto(SHELF, LABEL)
                        .values("top")
                        .values("low")
                        .returningResult(ID)
                        .fetch(ID));
        sql.transaction(outer -> {
            outer.dsl()
                    .insertInto(BOOK, TITLE, PLACE, PRICE)
                    .values("A", 1, BigDecimal.TEN)
                    .values("B", 1, BigDecimal.ONE)
                    .execute();
            trial.seeFailure(
                    "nested",
                    () -> outer.dsl().transaction(inner -> {
                        inner.dsl().deleteFrom(BOOK).execute();
                        inner.dsl()
                                .insertInto(BOOK, TITLE, PLACE)
                                .values("C", 9)
                                .execute();
                    }));
            outer.dsl()
                    .transaction(inner -> inner.dsl()
                            .insertInto(BOOK, TITLE, PLACE)
                            .values("B", 2)
                            .onConflict(TITLE)
                            .doUpdate()
                            .set(PLACE, 2)
                            .execute());
        });
        queries(trial, sql);
        sql.dropTable(SHELF).cascade().execute();
        trial.seeSchema();
    }

    private static void queries(Trial trial, DSLContext sql) {
        trial.see("next", sql.nextval("loans"));
        trial.see(
                "groups",
                sql.select(LABEL, DSL.count(), DSL.sum(PRICE))
                        .from(SHELF)
                        .leftJoin(BOOK)
                        .on(PLACE.eq(ID))
                        .groupBy(LABEL)
                        .orderBy(LABEL)
                        .limit(5)
                        .offset(1)
                        .fetch()
                        .formatCSV());
        trial.see(
                "window",
                sql.select(TITLE, DSL.rank().over(DSL.orderBy(PRICE.desc())))
                        .from(BOOK)
                        .where(TITLE.likeIgnoreCase("_"))
                        .orderBy(TITLE)
                        .fetch()
                        .formatCSV());
        trial.see("exists", sql.fetchExists(BOOK, PLACE.in(sql.select(ID).from(SHELF))));
        trial.see(
                "locked",
                sql.select(TITLE)
                        .from(BOOK)
                        .orderBy(TITLE)
                        .limit(1)
                        .forUpdate()
                        .skipLocked()
                        .fetch(TITLE));
        trial.see(
                "multiset",
                sql.select(
                                LABEL,
                                DSL.multiset(DSL.select(TITLE, PRICE).from(BOOK).where(PLACE.eq(ID))))
                        .from(SHELF)
                        .orderBy(ID)
                        .fetch()
                        .formatJSON());
        trial.see(
                "meta",
                sql.meta().filterSchemas(schema -> schema.getName().equals("public")).getTables("book").stream()
                        .map(table -> List.of(table.fields()) + " "
                                + table.getPrimaryKey().getName()
                                + table.getReferences().size())
                        .toList());
    }
}
