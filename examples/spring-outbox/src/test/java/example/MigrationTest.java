package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Promises;
import dev.miniwal.testkit.junit.Simulated;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.JdbcTemplate;

/** This needs no Spring context, since that would have migrated already. */
@Simulated
class MigrationTest {
    private static final String SCHEMA = """
            select table_name || '.' || column_name from information_schema.columns
            where table_schema = 'public' and table_name <> 'flyway_schema_history'
            union all select sequencename from pg_sequences""";
    private static final Set<String> V1 = Set.of("orders.id", "orders.item", "orders_seq");
    private static final Set<String> V2 = Set.of(
            "orders.id", "orders.item", "orders_seq", "orders.quantity", "outbox.id", "outbox.text", "outbox_id_seq");

    @CrashTest(check = "eachIsWholeOrAbsent", states = 4)
    void migrate(DataSource source, Promises<String> promises) {
        promises.make(
                "migrated", () -> Flyway.configure().dataSource(source).load().migrate());
    }

    void eachIsWholeOrAbsent(DataSource source, Promises<String> promises) {
        Set<String> found = Set.copyOf(new JdbcTemplate(source).queryForList(SCHEMA, String.class));

        assertThat(found).isIn(promises.made().isEmpty() ? List.of(Set.of(), V1, V2) : List.of(V2));
    }

    /**
     * By default Flyway records a migration on a second connection, so a cut can leave one applied and not recorded, and
     * the next start fails. Set this to true to see that.
     */
    private static final Map<String, String> ONE_CONNECTION = Map.of("flyway.postgresql.transactional.lock", "false");

    @CrashTest(check = "theNextStartFinishes", states = 2)
    void migrateOnOneConnection(DataSource source) {
        Flyway.configure()
                .configuration(ONE_CONNECTION)
                .dataSource(source)
                .load()
                .migrate();
    }

    void theNextStartFinishes(DataSource source) {
        migrateOnOneConnection(source);

        assertThat(new JdbcTemplate(source).queryForList(SCHEMA, String.class)).hasSameElementsAs(V2);
    }
}
