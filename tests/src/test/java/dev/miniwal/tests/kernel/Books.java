package dev.miniwal.tests.kernel;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * A ledger's state. Each transfer follows from its clerk and its number, so the count of each clerk's transfers says
 * what every balance must be. A transfer that is halved, repeated or skipped shows up as a wrong balance.
 */
final class Books {
    static final int CLERKS = 3;
    static final int ACCOUNTS = 8;

    final long[] transfers = new long[CLERKS];
    final long[] balances = new long[ACCOUNTS];

    /** The memo only takes up log: from a few bytes to several pages. */
    record Transfer(int from, int to, long amount, int memoBytes) {
        static Transfer of(int clerk, long number) {
            SplittableRandom random = new SplittableRandom(number * CLERKS + clerk);
            int from = random.nextInt(ACCOUNTS);
            int to = (from + random.nextInt(1, ACCOUNTS)) % ACCOUNTS;
            return new Transfer(from, to, random.nextInt(1, 1_000_000), 1 << random.nextInt(4, 17));
        }
    }

    /** Works out the balances with no engine involved. */
    static long[] balancesAfter(long[] transfers) {
        long[] balances = new long[ACCOUNTS];
        for (int clerk = 0; clerk < CLERKS; clerk++) {
            for (long number = 1; number <= transfers[clerk]; number++) {
                Transfer transfer = Transfer.of(clerk, number);
                balances[transfer.from()] -= transfer.amount();
                balances[transfer.to()] += transfer.amount();
            }
        }
        return balances;
    }

    @Override
    public String toString() {
        return Arrays.toString(transfers) + ";" + Arrays.toString(balances);
    }

    static Books parse(String text) {
        Books books = new Books();
        long[] numbers = Arrays.stream(text.substring(1).split("[^-0-9]+"))
                .mapToLong(Long::parseLong)
                .toArray();
        System.arraycopy(numbers, 0, books.transfers, 0, CLERKS);
        System.arraycopy(numbers, CLERKS, books.balances, 0, ACCOUNTS);
        return books;
    }
}
