package dev.miniwal.storage.spi;

import static dev.miniwal.storage.spi.Client.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.storage.spi.error.StorageException;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.OutcomeUnknownException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Tellers move money between accounts and write each transfer into a history, while an auditor adds up the accounts, a
 * clerk fills and empties a table of long drafts, and checkpoints come and go. Rows are padded so that pages split.
 */
final class Bank {
    private static final int ACCOUNTS = 60;
    private static final int OPENING_BALANCE = 1000;
    private static final int TELLERS = 4;

    private final Site site;
    private final Random random;

    /** Transfers that must be there: acknowledged, or seen after a recovery. */
    private final Set<String> promised = new HashSet<>();

    /** Transfers whose commit was begun. No other may be there. */
    private final Set<String> attempted = new HashSet<>();

    private int transfers;

    Bank(Site site, long seed) {
        this.site = site;
        this.random = new Random(seed);
        Client founder = site.connect()
                .on("history")
                .create()
                .on("drafts")
                .create()
                .on("accounts")
                .create();
        for (int account = 0; account < ACCOUNTS; account++) {
            founder.insert(key(account), balance(OPENING_BALANCE));
        }
        founder.commit();
        site.engine().flush(new Lsn(founder.session.emitMessage(false, "opened", new byte[0])));
    }

    int promisedTransfers() {
        return promised.size();
    }

    /** Works until each teller has tried that many transfers, or the engine stops. */
    void work(int rounds) {
        List<Site.Task<?>> staff = new ArrayList<>();
        for (int teller = 0; teller < TELLERS; teller++) {
            staff.add(employ(rounds, this::transfer));
        }
        staff.add(employ(
                rounds / 3,
                auditor -> assertThat(total(auditor.on("accounts").rows())).isEqualTo(ACCOUNTS * OPENING_BALANCE)));
        staff.add(employ(rounds / 2, this::draft));
        staff.add(employ(rounds / 4, operator -> {
            site.pass(Duration.ofMillis(random.nextInt(100)));
            site.engine().checkpoint();
        }));
        staff.forEach(Site.Task::result);
    }

    private Site.Task<?> employ(int rounds, Consumer<Client> job) {
        Client client = site.connect();
        return site.start(() -> {
            for (int round = 0; round < rounds && site.engine().isRunning(); round++) {
                try {
                    job.accept(client);
                } catch (StorageException e) {
                    assertThat(e.sqlState()).isEqualTo("40P01");
                } catch (EngineStoppedException | OutcomeUnknownException | DiskException e) {
                    break;
                } finally {
                    client.abort();
                }
            }
            return null;
        });
    }

    private void transfer(Client teller) {
        String id = key(random.nextInt(1000)) + "/" + transfers++;
        int from = random.nextInt(random.nextBoolean() ? 4 : ACCOUNTS);
        int to = random.nextInt(ACCOUNTS);
        int amount = random.nextInt(100);
        teller.on("accounts").update(key(from), old -> balance(number(old, 0) - amount));
        teller.on("history").insert(id, from + " " + to + " " + amount + " ".repeat(400));
        teller.on("accounts").update(key(to), old -> balance(number(old, 0) + amount));
        if (random.nextInt(8) > 0) {
            attempted.add(id);
            teller.commit();
            if (site.engine().settings().get(EngineSettings.SYNCHRONOUS_COMMIT).waitsForFlush()) {
                promised.add(id);
            }
        }
    }

    /** A draft is its own key over and over, so a wrong page in it shows. */
    private void draft(Client clerk) {
        clerk.on("drafts");
        switch (random.nextInt(6)) {
            case 0 -> clerk.truncate();
            case 1 -> clerk.rows().keySet().forEach(clerk::delete);
            default -> {
                for (int i = 0; i < 4; i++) {
                    String id = clerk.table().nextValue(0) + "d".repeat(1500);
                    clerk.insert(id, id.repeat(random.nextInt(10)));
                }
            }
        }
        if (random.nextInt(4) > 0) {
            clerk.commit();
        }
    }

    /** Every promised transfer is there, and every balance is what the history makes it. */
    void audit() {
        Client auditor = site.connect();
        Map<String, String> history = auditor.on("history").rows();
        assertThat(history.keySet().containsAll(promised))
                .as("every promised transfer is there")
                .isTrue();
        assertThat(attempted.containsAll(history.keySet())).as("no other is").isTrue();
        Map<String, Integer> expected = new TreeMap<>();
        for (int account = 0; account < ACCOUNTS; account++) {
            expected.put(key(account), OPENING_BALANCE);
        }
        for (String transfer : history.values()) {
            expected.merge(key(number(transfer, 0)), -number(transfer, 2), Integer::sum);
            expected.merge(key(number(transfer, 1)), number(transfer, 2), Integer::sum);
        }
        Map<String, Integer> found = new TreeMap<>();
        auditor.on("accounts").rows().forEach((account, row) -> found.put(account, number(row, 0)));
        assertThat(found).isEqualTo(expected);
        auditor.on("drafts")
                .rows()
                .forEach((id, draft) -> assertThat(draft).isEqualTo(id.repeat(draft.length() / id.length())));
        auditor.abort();
        promised.addAll(history.keySet());
        attempted.retainAll(promised);
    }

    private String balance(int amount) {
        return amount + " ".repeat(300 + random.nextInt(600));
    }

    private static int total(Map<String, String> accounts) {
        return accounts.values().stream().mapToInt(row -> number(row, 0)).sum();
    }

    private static int number(String row, int index) {
        return Integer.parseInt(row.split(" ", index + 2)[index]);
    }
}
