package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Promises;
import dev.miniwal.testkit.junit.Simulated;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

@Simulated(
        sql = {
            "create table accounts (id int primary key, balance bigint)",
            "insert into accounts values (1, 100), (2, 0)"
        })
class BankTest {
    /** Runs once for each disk operation and each promise, with the power cut there. */
    @CrashTest(check = "theBooksAreRight")
    void payTwice(DataSource source, Promises<Long> promises) throws SQLException {
        Bank bank = new Bank(source);
        promises.make(10L, () -> bank.transfer(1, 2, 10));
        promises.make(25L, () -> bank.transfer(1, 2, 25));
    }

    /** Runs on the recovered database, for each state that a cut can leave. */
    void theBooksAreRight(DataSource source, Promises<Long> promises) throws SQLException {
        Bank bank = new Bank(source);
        long received = bank.balance(2);

        assertEquals(100, bank.balance(1) + received, "the money in the bank");
        assertTrue(received == sum(promises.made()) || received == sum(promises.attempted()), "received " + received);
    }

    private static long sum(List<Long> amounts) {
        return amounts.stream().mapToLong(Long::longValue).sum();
    }
}
