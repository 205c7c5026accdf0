package dev.miniwal.tests.stacks;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

final class JdbcTemplateStack {
    private JdbcTemplateStack() {}

    static void run(Trial trial) {
        new ResourceDatabasePopulator(
                        new ClassPathResource(Trial.RESOURCES + "schema.sql"),
                        new ClassPathResource(Trial.RESOURCES + "data.sql"))
                .execute(trial.pool);
        SimpleJdbcInsert insert =
                new SimpleJdbcInsert(trial.pool).withTableName("pets").usingGeneratedKeyColumns("id");
        trial.see(
                "key",
                insert.executeAndReturnKey(Map.of("name", "Kit", "born", LocalDate.of(2021, 3, 4), "weight", 2.5)));
        trial.see("insert", insert.getInsertString());

        JdbcTransactionManager manager = new JdbcTransactionManager(trial.pool);
        TransactionTemplate nested = new TransactionTemplate(manager);
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
        TransactionTemplate separate = new TransactionTemplate(manager);
        separate.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        separate.setIsolationLevel(TransactionDefinition.ISOLATION_SERIALIZABLE);
        separate.setReadOnly(true);
        new TransactionTemplate(manager).executeWithoutResult(outer -> {
            insert.execute(Map.of("name", "Outer"));
            trial.seeFailure(
                    "nested",
                    () -> nested.executeWithoutResult(inner -> {
                        insert.execute(Map.of("name", "Undone"));
                        insert.execute(Map.of("name", "Tom"));
                    }));
            nested.executeWithoutResult(inner -> insert.execute(Map.of("name", "Inner")));
            separate.executeWithoutResult(other -> trial.seeRows("select count(*) from pets"));
            trial.seeFailure(
                    "read only", () -> separate.executeWithoutResult(other -> trial.jdbc.update("delete from pets")));
        });
        trial.see(
                "batch",
                Arrays.toString(trial.jdbc.batchUpdate(
                        "update pets set weight = ? where id > ?",
                        List.of(new Object[] {3, 1}, new Object[] {4.25, 3}))));
        trial.see(
                "named",
                JdbcClient.create(trial.pool)
                        .sql("select name from pets where id in (:ids) order by 1")
                        .param("ids", List.of(1, 3))
                        .query(String.class)
                        .list());
        trial.seeRows("select * from pets order by id");
    }
}
