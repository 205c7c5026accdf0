package dev.miniwal.tests.container;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;

/**
 * What runs beside the server, since the container has no network and no shell. Each committer adds numbered entries,
 * and counts them in a second table in the same transaction.
 */
public final class Inside {
    static final int COMMITTERS = 4;

    private static final Path BALLAST = Path.of("/data/ballast");
    private static final Set<String> NOT_READY = Set.of("08001", "57P03");

    private Inside() {}

    public static void main(String[] args) throws IOException, InterruptedException, SQLException {
        switch (args[0]) {
            case "idle" -> Thread.sleep(Long.MAX_VALUE);
            case "take-space" -> Files.write(BALLAST, new byte[16 << 20]);
            case "free-space" -> Files.delete(BALLAST);
            case "create" -> create();
            case "load" -> load();
            case "audit" -> audit();
            default -> throw new IllegalArgumentException("no such job: " + args[0]);
        }
    }

    private static void create() throws InterruptedException, SQLException {
        try (Connection connection = connect();
                Statement sql = connection.createStatement()) {
            sql.execute("create table entries (committer int, n int, memo text)");
            sql.execute("create table counts (committer int primary key, n int)");
            for (int committer = 0; committer < COMMITTERS; committer++) {
                sql.execute("insert into counts values (" + committer + ", 0)");
            }
        }
    }

    private static void load() throws InterruptedException, SQLException {
        for (int i = 0; i < COMMITTERS; i++) {
            int committer = i;
            Connection connection = connect();
            new Thread(() -> commitUntilRefused(connection, committer)).start();
        }
    }

    private static void commitUntilRefused(Connection connection, int committer) {
        try (Statement sql = connection.createStatement()) {
            connection.setAutoCommit(false);
            for (int n = countOf(sql, committer) + 1; ; n++) {
                sql.execute("insert into entries values (" + committer + ", " + n + ", '" + memo(n) + "')");
                sql.execute("update counts set n = n + 1 where committer = " + committer);
                connection.commit();
                System.out.println("acknowledged " + committer + " " + n);
            }
        } catch (SQLException e) {
            System.out.println("refused with " + e.getSQLState() + ": " + e.getMessage());
        }
    }

    /** Prints how far each committer got, and fails on a gap, a wrong memo or half a transaction. */
    private static void audit() throws InterruptedException, SQLException {
        try (Connection connection = connect();
                Statement sql = connection.createStatement()) {
            for (int committer = 0; committer < COMMITTERS; committer++) {
                int found = 0;
                ResultSet entries =
                        sql.executeQuery("select n, memo from entries where committer = " + committer + " order by n");
                while (entries.next()) {
                    found++;
                    if (entries.getInt(1) != found || !entries.getString(2).equals(memo(found))) {
                        throw new AssertionError("entry " + found + " of committer " + committer + " is wrong");
                    }
                }
                if (countOf(sql, committer) != found) {
                    throw new AssertionError(
                            "committer " + committer + " has " + found + " entries, and another count");
                }
                System.out.println("found " + committer + " " + found);
            }
        }
    }

    private static int countOf(Statement sql, int committer) throws SQLException {
        ResultSet count = sql.executeQuery("select n from counts where committer = " + committer);
        count.next();
        return count.getInt(1);
    }

    private static String memo(int n) {
        return (n + " ").repeat(300);
    }

    /** Waits until the server has started and recovered. */
    private static Connection connect() throws InterruptedException, SQLException {
        while (true) {
            try {
                return DriverManager.getConnection("jdbc:postgresql://127.0.0.1:5544/miniwal?user=miniwal");
            } catch (SQLException e) {
                if (!NOT_READY.contains(e.getSQLState())) {
                    throw e;
                }
                Thread.sleep(50);
            }
        }
    }
}
