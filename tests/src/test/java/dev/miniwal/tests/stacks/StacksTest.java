package dev.miniwal.tests.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import dev.miniwal.jdbc.Driver;
import dev.miniwal.server.Server;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.tests.Postgres;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ClassPathResource;

/** Each stack does the same on both databases, with no setting for either, and must see the same. */
class StacksTest {
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static Postgres.Server postgres;

    /** Held, or their levels would be forgotten. */
    private static final List<Logger> TALKATIVE =
            Stream.of("liquibase", "org.hibernate").map(Logger::getLogger).toList();

    @BeforeAll
    static void start() {
        TALKATIVE.forEach(log -> log.setLevel(Level.SEVERE));
        postgres = Postgres.release(18).start();
    }

    @AfterAll
    static void stop() {
        if (postgres != null) {
            postgres.close();
        }
    }

    private static String described() throws IOException {
        return new ClassPathResource(Trial.RESOURCES + "described.sql").getContentAsString(UTF_8);
    }

    private static void compare(ThrowingConsumer<Trial> stack) throws Throwable {
        String name = "stack" + DATABASES.incrementAndGet();
        postgres.query("create database " + name);
        try (Trial real = new Trial(postgres.jdbcUrl(name));
                Trial ours = new Trial("jdbc:miniwal:mem:" + name + "?user=postgres")) {
            stack.accept(real);
            stack.accept(ours);
            assertThat(real.seen).isNotEmpty();
            assertSameLines(
                    String.join("\n", ours.seen), String.join("\n", real.seen).replace(name, "miniwal"));
        } finally {
            Driver.drop(name);
        }
    }

    /** A failure shows only the lines that differ. */
    private static void assertSameLines(String ours, String real) {
        assertThat(new ByteArrayInputStream(ours.getBytes(UTF_8))).hasContent(real);
    }

    @Test
    void metadata() throws Throwable {
        compare(trial -> {
            trial.jdbc.execute(described());
            MetadataStack.run(trial);
        });
    }

    @Test
    void jdbcTemplate() throws Throwable {
        compare(JdbcTemplateStack::run);
    }

    @Test
    void hibernate() throws Throwable {
        compare(JpaStack::run);
    }

    @Test
    void flyway() throws Throwable {
        compare(MigrationStacks::flyway);
    }

    @Test
    void liquibase() throws Throwable {
        compare(MigrationStacks::liquibase);
    }

    @Test
    void jooq() throws Throwable {
        compare(JooqStack::run);
    }

    @ParameterizedTest
    @ValueSource(ints = {15, 18})
    void psqlDescribes(int release) throws IOException {
        String script = described() + """
                \\d
                \\dt
                \\dt sales.*
                \\di
                \\ds
                \\dv
                \\dn
                \\dT
                \\df
                \\d customers
                \\d orders
                \\d sales.lines
                \\d big_orders
                \\d tickets
                \\d *_id_seq
                \\d by_*
                \\d orders_pkey
                \\d missing
                """;
        // An older psql asks for a column of pg_database that PostgreSQL 18 has renamed.
        String commands = release == 18 ? script + "\\l :DBNAME\n" : script;
        String name = "psql" + release;
        postgres.query("create database " + name);
        int port = Integer.parseInt(postgres.query("show port"));
        try (Database database = Database.open(SimDisk.create(1).root().resolve("data"));
                Server server = Server.start(database)) {
            List<String> printed = Stream.of(server.port(), port)
                    .map(to -> Postgres.release(release)
                            .client("psql", to)
                            .with("-Xq", "-d", name)
                            .reading(commands)
                            .run())
                    .map(outcome -> outcome.out() + outcome.err())
                    .toList();

            assertThat(printed.get(1)).contains("Referenced by:");
            assertSameLines(printed.get(0), printed.get(1));
        }
    }
}
