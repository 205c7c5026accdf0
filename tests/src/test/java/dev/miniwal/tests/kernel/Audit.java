package dev.miniwal.tests.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.tests.kernel.guest.DiskImage;
import dev.miniwal.tests.kernel.guest.Reports;

/** Compares what a {@link Ledger} promised before a crash with what it held afterwards. */
final class Audit {
    private Audit() {}

    /** How many acknowledged commits are gone. Whatever is there must be whole, and must have been asked for. */
    static long commitsLost(DiskImage disk, Reports before, Reports after) {
        Books atStart = Books.parse(before.get(disk, "books"));
        Books found = Books.parse(after.get(disk, "books"));
        assertThat(found.balances).as("balances on %s", disk.name()).isEqualTo(Books.balancesAfter(found.transfers));
        long lost = 0;
        for (int clerk = 0; clerk < Books.CLERKS; clerk++) {
            long promised = before.find(disk, Ledger.acknowledged(clerk))
                    .map(Long::parseLong)
                    .orElse(atStart.transfers[clerk]);
            assertThat(found.transfers[clerk])
                    .as("transfers on %s, where one commit a clerk may be in doubt", disk.name())
                    .isLessThanOrEqualTo(promised + 1);
            lost += Math.max(0, promised - found.transfers[clerk]);
        }
        return lost;
    }
}
