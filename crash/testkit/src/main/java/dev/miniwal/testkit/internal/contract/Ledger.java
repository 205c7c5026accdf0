package dev.miniwal.testkit.internal.contract;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlException;
import java.util.Optional;

/** The workload that the {@link Model} understands, as SQL. Each call tells the model what its client saw. */
public final class Ledger {
    private static final String OUTCOME_UNKNOWN = "08007";

    private Ledger() {}

    public static void create(Connection connection) {
        connection.execute("""
                set local synchronous_commit = on;
                create table receipts (number int primary key);
                create table ledger (owner text, slot int, receipt int, filler text, primary key (owner, slot))""");
    }

    /** Returns whether the commit was synchronous. */
    public static boolean post(Connection connection, Model model, Commit commit) {
        try (Connection.Transaction transaction = connection.begin()) {
            write(connection, commit.posting, commit.number);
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

    private static void write(Connection connection, Posting posting, int number) {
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
        connection.execute("insert into receipts values ($1)", number);
    }

    public static Optional<Violation> check(Connection connection, Model model) {
        Contents found = Contents.empty();
        for (Row row : connection.query("select number from receipts")) {
            if (!found.receipts().add(row.getInt(0))) {
                return twice("receipt " + row.getInt(0));
            }
        }
        for (Row row : connection.query("select owner, slot, receipt, filler from ledger")) {
            String key = Contents.key(String.valueOf(row.getString(0)), row.getInt(1));
            if (found.rows().put(key, new Contents.Cell(row.getInt(2), String.valueOf(row.getString(3)))) != null) {
                return twice(key);
            }
        }
        return model.check(found);
    }

    private static Optional<Violation> twice(String what) {
        return Optional.of(new Violation(Violation.Kind.WRONG_ROWS, null, what + " is there twice"));
    }
}
