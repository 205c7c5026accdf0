package dev.miniwal.testkit.internal.contract;

import static java.util.stream.Collectors.joining;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The workload that the {@link Model} understands, as SQL. Each call tells the model what its client saw. */
public final class Ledger {
    private static final String OUTCOME_UNKNOWN = "08007";
    private static final String UNDEFINED_TABLE = "42P01";
    private static final String DATA_CORRUPTED = "XX001";

    /** A row that no posting names, and that only work that is taken back writes. */
    private static final int STRAY_ROW = 1_000_000;

    private Ledger() {}

    public static void create(Connection connection) {
        connection.execute("""
                set local synchronous_commit = on;
                create table receipts (number int primary key);
                create table ledger (owner text, slot int, receipt int, filler text, primary key (owner, slot))""");
    }

    public static void createTickets(Connection connection, Model model) {
        connection.execute("""
                set local synchronous_commit = on;
                create table tickets (number serial primary key, receipt int);
                create table counter (id int primary key, tickets int)""");
        model.ticketsCreated();
    }

    /** The name of each index begins with that of its table, which is how a salvage's announcement is understood. */
    public static void createIndexes(Connection connection, Model model) {
        connection.execute("""
                set local synchronous_commit = on;
                create index on ledger (receipt);
                create unique index on ledger (slot, upper(owner)) where slot % 2 = 0;
                alter table ledger add check (slot > 0), add foreign key (receipt) references receipts initially deferred;
                alter table tickets add column stub bigint generated always as identity unique""");
        model.indexesCreated();
    }

    /** Returns whether the commit was synchronous. */
    public static boolean post(Connection connection, Model model, Commit commit) {
        try (Connection.Transaction transaction = connection.begin()) {
            if (model.hasIndexes()) {
                writeAtTheSecondTry(connection, commit);
            } else {
                write(connection, commit);
            }
            if (commit.posting.ending() == Posting.Ending.ROLLBACK) {
                model.rolledBack(commit);
                return false;
            }
            if (commit.posting.ending() == Posting.Ending.ASYNCHRONOUS_COMMIT) {
                connection.execute("set local synchronous_commit = off");
            }
            boolean synchronous = !"off"
                    .equals(connection.query("show synchronous_commit").get(0).getString(0));
            transaction.commit();
            model.returned(commit, synchronous);
            return synchronous;
        } catch (SqlException failure) {
            if (!failure.sqlState().equals(OUTCOME_UNKNOWN)) {
                model.rolledBack(commit);
            }
            throw failure;
        }
    }

    private static void writeAtTheSecondTry(Connection connection, Commit commit) {
        Posting posting = commit.posting;
        connection.execute("savepoint first_try");
        write(connection, commit);
        connection.execute("insert into ledger values ($1, $2, $3, '')", posting.owner(), STRAY_ROW, commit.number);
        connection.execute("rollback to first_try");
        write(connection, commit);
        if (posting.table().startsWith("own_") && posting.bytes() != Posting.DELETE) {
            connection.execute("""
                    create index if not exists OWN_receipt on OWN (receipt, slot);
                    alter table OWN drop column if exists extra, add column extra int not null default 1;
                    alter table OWN alter column extra type bigint""".replace("OWN", posting.table()));
        }
    }

    private static void write(Connection connection, Commit commit) {
        switch (commit.posting.kind()) {
            case ROWS -> writeRows(connection, commit.posting, commit.number);
            case NEW_TABLE, EMPTIED_TABLE -> replaceTable(connection, commit.posting, commit.number);
            case TICKET -> {
                commit.ticket = connection
                        .query("insert into tickets (receipt) values ($1) returning number", commit.number)
                        .get(0)
                        .getLong(0);
                connection.execute(
                        "insert into counter values (1, 1) on conflict (id) do update set tickets = counter.tickets + 1");
            }
        }
        connection.execute("insert into receipts values ($1)", commit.number);
    }

    private static void replaceTable(Connection connection, Posting posting, int number) {
        String table = posting.table();
        if (posting.kind() == Posting.Kind.NEW_TABLE) {
            connection.execute("drop table if exists " + table);
        }
        if (posting.bytes() != Posting.DELETE) {
            connection.execute(
                    "create table if not exists " + table + " (slot int primary key, receipt int, filler text)");
            if (posting.kind() == Posting.Kind.EMPTIED_TABLE) {
                connection.execute("truncate " + table);
            }
            connection.execute(
                    "insert into " + table
                            + " select slot, $3::int, $4::text from generate_series($1::int, $2::int) slot",
                    posting.firstRow(),
                    posting.lastRow(),
                    number,
                    posting.filler(number));
        }
    }

    private static void writeRows(Connection connection, Posting posting, int number) {
        if (posting.bytes() == Posting.DELETE) {
            connection.execute(
                    "delete from ledger where owner = $1 and slot between $2 and $3",
                    posting.owner(),
                    posting.firstRow(),
                    posting.lastRow());
        } else {
            connection.execute(
                    """
                    insert into ledger select $1::text, slot, $4::int, $5::text from generate_series($2::int, $3::int) slot
                    on conflict (owner, slot) do update set receipt = excluded.receipt, filler = excluded.filler""", posting.owner(), posting.firstRow(), posting.lastRow(), number, posting.filler(number));
        }
    }

    public static Optional<Violation> check(Connection connection, Model model) {
        Contents found = Contents.empty();
        return model.tables().stream()
                .flatMap(table -> read(connection, table, found).stream())
                .findFirst()
                .or(() -> model.check(found))
                .or(() -> checkIndexes(connection, model));
    }

    /** Whether each index agrees with its table, and each constraint holds. */
    private static Optional<Violation> checkIndexes(Connection connection, Model model) {
        List<Row> problems = model.hasIndexes() ? connection.query("select * from miniwal_check()") : List.of();
        return problems.stream()
                .findFirst()
                .map(row -> new Violation(Violation.Kind.WRONG_ROWS, null, String.valueOf(row.getString(0))));
    }

    /** Reads while others work. It leaves out the tables that clients replace, which an older snapshot finds empty. */
    public static Optional<Violation> audit(Connection connection, Model model) {
        Contents found = Contents.empty();
        try (Connection.Transaction transaction = connection.begin()) {
            connection.execute("set transaction isolation level repeatable read");
            Optional<Violation> twice = model.tables().stream()
                    .filter(table -> !table.startsWith("own_"))
                    .flatMap(table -> {
                        connection.execute("select pg_sleep(0.02)");
                        return read(connection, table, found).stream();
                    })
                    .findFirst();
            transaction.commit();
            return twice.or(() -> model.checkPrefix(found));
        }
    }

    /**
     * Checks what a salvage has left, and then empties the ledger, as an operator would who has read out what is left.
     *
     * @param announced the tables that the salvage named; any other must be whole
     */
    public static Optional<Violation> checkSalvaged(Connection connection, Model model, List<String> announced) {
        Contents found = Contents.empty();
        Set<String> unreadable = new TreeSet<>();
        for (String table : model.tables()) {
            try {
                Optional<Violation> twice = read(connection, table, found);
                if (twice.isPresent()) {
                    return twice;
                }
            } catch (SqlException failure) {
                boolean named = announced.stream()
                        .anyMatch(name -> name.equals(table) || name.startsWith("index " + table + "_"));
                if (!(named && failure.sqlState().equals(DATA_CORRUPTED))) {
                    throw failure;
                }
                unreadable.add(table);
            }
        }
        Optional<Violation> violation = model.checkSalvaged(found, unreadable);
        if (violation.isEmpty()) {
            connection.execute(model.tables().stream()
                    .map(table -> (table.startsWith("own_") ? "drop table if exists " : "truncate ") + table)
                    .map(command -> model.hasIndexes() ? command + " cascade" : command)
                    .collect(joining("; ", "set local synchronous_commit = on; ", "")));
            // Or a second salvage could give up this commit, and bring back rows that the model has forgotten.
            connection.execute("checkpoint");
            model.startAfresh();
        }
        return violation;
    }

    private static Optional<Violation> read(Connection connection, String table, Contents found) {
        String query = switch (table) {
            case "receipts" -> "select '', number, 0, '' from receipts";
            case "ledger" -> "select owner, slot, receipt, filler from ledger";
            case "tickets" -> "select '', receipt, receipt, '' from tickets";
            case "counter" -> "select '', id, tickets, '' from counter";
            default -> "select '', slot, receipt, filler from " + table;
        };
        for (Row row : rowsOf(connection, query, table.startsWith("own_"))) {
            Contents.Key key = new Contents.Key(table, String.valueOf(row.getString(0)), row.getInt(1));
            boolean isNew = table.equals("receipts")
                    ? found.receipts().add(key.row())
                    : found.rows().put(key, new Contents.Cell(row.getInt(2), String.valueOf(row.getString(3)))) == null;
            if (!isNew) {
                return Optional.of(new Violation(Violation.Kind.WRONG_ROWS, null, key + " is there twice"));
            }
        }
        return Optional.empty();
    }

    private static List<Row> rowsOf(Connection connection, String query, boolean mayBeDropped) {
        try {
            return connection.query(query);
        } catch (SqlException failure) {
            if (mayBeDropped && failure.sqlState().equals(UNDEFINED_TABLE)) {
                return List.of();
            }
            throw failure;
        }
    }
}
