package dev.miniwal.tests.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import liquibase.Liquibase;
import liquibase.Scope;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.ClassLoaderResourceAccessor;
import liquibase.ui.LoggerUIService;
import org.flywaydb.core.Flyway;

final class MigrationStacks {
    private MigrationStacks() {}

    private static Flyway flywayOf(Trial trial, String... folders) {
        return Flyway.configure()
                .dataSource(trial.pool)
                .cleanDisabled(false)
                .locations(Stream.of(folders).map(Trial.RESOURCES::concat).toArray(String[]::new))
                .load();
    }

    static void flyway(Trial trial) {
        Flyway flyway = flywayOf(trial, "flyway");
        trial.seeFailure("pending", flyway::validate);
        assertThat(flyway.migrate().migrationsExecuted).isEqualTo(3);
        flyway.validate();
        assertThat(flyway.migrate().migrationsExecuted).isZero();
        trial.seeFailure("broken", flywayOf(trial, "flyway", "flyway-broken")::migrate);
        trial.seeRows(
                "select version, script, checksum, installed_by, success from flyway_schema_history order by installed_rank");
        trial.seeRows("table paying");
        trial.seeSchema();

        flyway.clean();
        trial.seeRows("select relname from pg_class where relnamespace = 'public'::regnamespace");
        assertThat(flyway.migrate().migrationsExecuted).isEqualTo(3);

        Flyway elsewhere = Flyway.configure()
                .configuration(flyway.getConfiguration())
                .schemas("tenant")
                .load();
        assertThat(elsewhere.migrate().migrationsExecuted).isEqualTo(3);
        trial.seeRows("table tenant.paying");
        trial.see("dropped", elsewhere.clean().schemasDropped);
    }

    static void liquibase(Trial trial) throws Exception {
        // It would report its use over the network.
        System.setProperty("liquibase.analytics.enabled", "false");
        Scope.child(Scope.Attr.ui, new LoggerUIService(), () -> {
            try (Liquibase liquibase = new Liquibase(
                    Trial.RESOURCES + "changelog.yaml",
                    new ClassLoaderResourceAccessor(),
                    new JdbcConnection(trial.pool.getConnection()))) {
                liquibase.update();
                trial.seeRows("select id, exectype, md5sum from databasechangelog order by orderexecuted");
                trial.seeRows("table people");
                trial.seeSchema();

                liquibase.rollback(2, "");
                assertThat(trial.jdbc.queryForList("select id from databasechangelog", String.class))
                        .containsExactly("people");
                trial.seeSchema();

                liquibase.update();
                trial.seeRows("table names");
            }
        });
    }
}
