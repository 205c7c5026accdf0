package dev.miniwal.benchmarks.internal.server;

import static java.util.Objects.requireNonNull;

import dev.miniwal.benchmarks.internal.trial.Length;
import dev.miniwal.benchmarks.internal.trial.ScratchDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an application asks of three tables with indexes and foreign keys, from one client. Inserts go into a table of
 * their own, so that the queries meet the same rows in every round.
 */
public final class Shop implements ServerTrial {
    public static final String LOOKUP_MICROS = "lookup";
    public static final String JOIN_MILLIS = "join";
    public static final String INSERT_MICROS = "insert";

    private static final String TABLES = """
            create table regions (id int primary key, name text);
            create table customers (id int primary key, region int references regions, name text);
            create table orders (id int primary key, customer int references customers, code int, total int);
            create table payments (id bigint generated always as identity primary key, customer int references customers,
                code int, total int);
            insert into regions select g, 'region ' || g from generate_series(0, 19) g;
            insert into customers select g, g % 20, 'customer ' || g from generate_series(0, ROWS / 10 - 1) g;
            insert into orders select g, g::bigint * 7919 % (ROWS / 10), ROWS - g, g % 100 from generate_series(1, ROWS) g;
            insert into payments (customer, code, total) select customer, code, total from orders;
            create index on orders (code);
            create index on payments (code);
            create index on payments (customer)""";

    private static final String LOOKUP = """
            \\set code random(0, ROWS - 1)
            select id, total from orders where code = :code;""";

    private static final String JOIN = """
            select r.name, count(*), sum(o.total)
            from orders o join customers c on c.id = o.customer join regions r on r.id = c.region
            group by r.name;""";

    private static final String INSERT = """
            \\set code random(0, ROWS - 1)
            insert into payments (customer, code, total) values (:code / 10, :code, 1);""";

    private final Product product;
    private final int rows;
    private @Nullable ScratchDirectory home;
    private @Nullable RunningServer server;

    public Shop(Product product, int rows) {
        this.product = product;
        this.rows = rows;
    }

    @Override
    public void prepare(Length length) throws IOException, InterruptedException {
        home = ScratchDirectory.create();
        server = Bank.start(product, home.path());
        server.query(sized(TABLES));
        server.query("vacuum analyze");
        server.query("checkpoint");
        measure(length.warmUpSeconds());
    }

    @Override
    public Map<String, Double> run(Length length) throws IOException, InterruptedException {
        return measure(length.seconds());
    }

    private Map<String, Double> measure(int seconds) throws IOException, InterruptedException {
        return Map.of(
                LOOKUP_MICROS, 1e6 / rate(LOOKUP, seconds),
                JOIN_MILLIS, 1e3 / rate(JOIN, seconds),
                INSERT_MICROS, 1e6 / rate(INSERT, seconds));
    }

    private double rate(String script, int seconds) throws IOException, InterruptedException {
        Path file = Files.writeString(requireNonNull(home).path().resolve("script.sql"), sized(script));
        return Pgbench.run(requireNonNull(server), "--file=" + file, 1, seconds).rate();
    }

    private String sized(String sql) {
        return sql.replace("ROWS", Integer.toString(rows));
    }

    @Override
    public void release() throws IOException {
        if (server != null) {
            server.close();
        }
        if (home != null) {
            home.close();
        }
    }
}
