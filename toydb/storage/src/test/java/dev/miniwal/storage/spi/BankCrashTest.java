package dev.miniwal.storage.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Trigger;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.wal.WalException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The bank, in a pool of 16 pages, through seeded crashes. */
@Timeout(3000)
class BankCrashTest {
    private static final int CRASHES_PER_SEED = 8;

    private int cuts;
    private int cutsInRecovery;
    private int otherCrashes;
    private int transfers;

    @Test
    void theTotalAndEveryAcknowledgedTransferSurvive() {
        for (int seed = 0; seed < 24 * Site.EFFORT; seed++) {
            Site site = new Site(seed, "max_wal_size=2MB", "synchronous_commit=" + (seed % 6 == 5 ? "off" : "on"));
            try {
                crashAgainAndAgain(site.open(), seed);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + seed + ", after losing " + site.disk.dropped(), e);
            } finally {
                site.kill();
            }
        }

        System.out.println("# " + cuts + " power cuts, " + cutsInRecovery + " of them during recovery; " + otherCrashes
                + " kills and I/O errors; " + transfers + " transfers kept");
        assertThat(cuts).isGreaterThan(150 * Site.EFFORT);
        assertThat(cutsInRecovery).isGreaterThan(40 * Site.EFFORT);
        assertThat(transfers).isGreaterThan(1000 * Site.EFFORT);
    }

    private void crashAgainAndAgain(Site site, int seed) {
        Random random = new Random(seed);
        Bank bank = new Bank(site, seed);
        for (int crash = 0; crash < CRASHES_PER_SEED; crash++) {
            Trigger trouble = site.disk.inject(somewhere(random, 150), anyTrouble(random));
            while (!trouble.fired()) {
                bank.work(12);
            }
            bringBack(site, random);
            while (random.nextBoolean() && crashesInRecovery(site, random)) {
                cutsInRecovery += bringBack(site, random) ? 1 : 0;
            }
            if (!site.engine().isRunning()) {
                assertThat(site.check().damage())
                        .as("damage that recovery will repair")
                        .isEmpty();
                site.open();
            }
            bank.audit();
        }
        site.close();
        StorageCheck.Report report = site.check();
        assertThat(report.damage()).isEmpty();
        assertThat(report.changingFiles()).isZero();
        assertThat(report.files()).as("the catalog and three tables").isEqualTo(4);
        transfers += bank.promisedTransfers();
    }

    /** Syncs are rare among changes, and the moments that matter most are next to them. */
    private static When somewhere(Random random, int changes) {
        return random.nextInt(4) == 0
                ? When.sync(random.nextBoolean() ? "base/*" : "base").nth(1 + random.nextInt(2))
                : When.change().nth(1 + random.nextInt(changes));
    }

    private static Fault anyTrouble(Random random) {
        return random.nextInt(3) == 0 ? Fault.ioError() : Fault.kill();
    }

    /** Returns whether it cut the power. If it did not, all that was unsynced stays in doubt until the next cut. */
    private boolean bringBack(Site site, Random random) {
        site.kill();
        boolean cut = random.nextInt(4) > 0;
        if (cut) {
            site.disk.cutPower();
            cuts++;
        } else {
            site.disk.kill();
            otherCrashes++;
        }
        return cut;
    }

    /** The fault is called off if recovery is over before its turn comes. */
    private static boolean crashesInRecovery(Site site, Random random) {
        boolean[] recovering = {true};
        When change = When.matching(
                "a change during recovery",
                operation -> recovering[0] && operation.kind().isChange());
        Trigger trouble = site.disk.inject(change.nth(1 + random.nextInt(50)), anyTrouble(random));
        try {
            site.open();
        } catch (WalException e) {
            if (!trouble.fired()) {
                throw e;
            }
        }
        recovering[0] = false;
        return trouble.fired();
    }
}
