package dev.miniwal.testkit.internal.contract;

import dev.miniwal.testkit.internal.contract.Commit.Standing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what each client was told, and judges a ledger by it. It knows nothing of logs or pages.
 *
 * <p>Transactions that overlap in time may commit in either order, so the model orders two only if one returned before
 * the other began. Each owner works alone on rows of its own, so that is enough to know every row.
 */
public final class Model {
    private final List<Commit> commits = new ArrayList<>();

    /** The serial numbers that must never be given out again, and who has them. */
    private final Map<Long, Commit> tickets = new HashMap<>();

    private @Nullable Violation ticketGivenTwice;
    private boolean hasTickets;
    private boolean hasIndexes;
    private int lastNumber;
    private int life;
    private long clock;

    /** A copy that has seen the database crash. Checking by it settles nothing here. */
    public Model afterCrash() {
        Model copy = new Model();
        commits.forEach(commit -> copy.commits.add(commit.copy()));
        copy.ticketGivenTwice = ticketGivenTwice;
        copy.hasTickets = hasTickets;
        copy.hasIndexes = hasIndexes;
        copy.life = life + 1;
        return copy;
    }

    public Commit begin(Posting posting) {
        Commit commit = new Commit(++lastNumber, posting, life, ++clock);
        commits.add(commit);
        return commit;
    }

    void returned(Commit commit, boolean synchronous) {
        commit.standing = synchronous ? Standing.ACKNOWLEDGED : Standing.UNPROMISED;
        commit.returnedAt = ++clock;
        Commit earlier = synchronous && commit.ticket != 0 ? tickets.put(commit.ticket, commit) : null;
        if (earlier != null) {
            ticketGivenTwice = new Violation(
                    Violation.Kind.WRONG_ROWS,
                    commit,
                    commit + " was given ticket " + commit.ticket + ", as " + earlier + " had been");
        }
    }

    void ticketsCreated() {
        hasTickets = true;
    }

    void indexesCreated() {
        hasIndexes = true;
    }

    boolean hasIndexes() {
        return hasIndexes;
    }

    /** The tables that may hold rows. */
    Set<String> tables() {
        Set<String> tables = new TreeSet<>(
                hasTickets ? List.of("receipts", "ledger", "tickets", "counter") : List.of("receipts", "ledger"));
        commits.stream()
                .filter(commit -> commit.posting.kind() != Posting.Kind.TICKET)
                .forEach(commit -> tables.add(commit.posting.table()));
        return tables;
    }

    /** The commits that had returned, in the order in which they began. */
    public List<Commit> returned() {
        return commits.stream()
                .filter(commit -> commit.returnedAt != Long.MAX_VALUE)
                .toList();
    }

    /** Takes back the promise to a commit that damage at rest may rightly have cost. */
    public void forfeit(Commit commit) {
        if (commit.standing != Standing.DROPPED) {
            commit.standing = Standing.FORFEIT;
        }
    }

    /** The ledger has been emptied. Only the tickets that were given out are remembered. */
    void startAfresh() {
        commits.clear();
    }

    Optional<Violation> checkSalvaged(Contents found, Set<String> unreadable) {
        return Optional.ofNullable(ticketGivenTwice).or(() -> new Salvaged(commits).check(found, unreadable));
    }

    void rolledBack(Commit commit) {
        commit.standing = Standing.ROLLED_BACK;
    }

    /** The database has ended. A clean stop makes good every commit that had returned. */
    public void ended(boolean cleanly) {
        for (Commit commit : commits) {
            if (cleanly && commit.life == life && commit.standing == Standing.UNPROMISED) {
                commit.standing = Standing.ACKNOWLEDGED;
            }
        }
        life++;
    }

    /** Judges a ledger on which nobody is working. What it shows of earlier crashes is binding from then on. */
    Optional<Violation> check(Contents found) {
        Set<Integer> kept = found.receipts();
        Optional<Violation> violation = commits.stream()
                .flatMap(commit -> judge(commit, kept.contains(commit.number)).stream())
                .findFirst()
                .or(() -> findGap(kept))
                .or(() -> compare(found, table -> true))
                .or(() -> Optional.ofNullable(ticketGivenTwice));
        if (violation.isEmpty()) {
            commits.forEach(commit -> settle(commit, kept.contains(commit.number)));
        }
        return violation;
    }

    /** Judges one snapshot of the shared tables, which may be old. */
    Optional<Violation> checkPrefix(Contents found) {
        return commits.stream()
                .filter(commit -> found.receipts().contains(commit.number))
                .flatMap(commit -> judge(commit, true).stream())
                .findFirst()
                .or(() -> findGap(found.receipts()))
                .or(() -> compare(found, table -> !table.startsWith("own_")));
    }

    private Optional<Violation> judge(Commit commit, boolean present) {
        String fault = switch (commit.standing) {
            case ACKNOWLEDGED -> present ? null : " was acknowledged, and is lost";
            case RECOVERED -> present ? null : " was there after a recovery, and has since been lost";
            case UNPROMISED -> present || commit.life < life ? null : " is lost, though nothing has crashed";
            case ROLLED_BACK -> present ? " was rolled back, and is there" : null;
            case DROPPED -> present ? " was gone after a recovery, and has come back" : null;
            case IN_DOUBT, FORFEIT -> null;
        };
        Violation.Kind kind = present ? Violation.Kind.RESURRECTED : Violation.Kind.LOST;
        return Optional.ofNullable(fault).map(words -> new Violation(kind, commit, commit + words));
    }

    private Optional<Violation> findGap(Set<Integer> kept) {
        for (Commit lost : commits) {
            for (Commit later : kept.contains(lost.number) ? List.<Commit>of() : commits) {
                if (later.life == lost.life && lost.returnedAt < later.beganAt && kept.contains(later.number)) {
                    return Optional.of(new Violation(
                            Violation.Kind.GAP, lost, lost + " is lost, though the later " + later + " is there"));
                }
            }
        }
        return Optional.empty();
    }

    private Optional<Violation> compare(Contents found, Predicate<String> wasRead) {
        Contents due = Contents.empty();
        commits.stream()
                .filter(commit -> found.receipts().contains(commit.number))
                .forEach(due::apply);
        if (!due.receipts().equals(found.receipts())) {
            return wrongRows(null, "there is a receipt that no transaction wrote, among " + found.receipts());
        }
        Set<Contents.Key> keys = new HashSet<>(due.rows().keySet());
        keys.addAll(found.rows().keySet());
        keys.removeIf(key -> !wasRead.test(key.table())
                || Objects.equals(due.rows().get(key), found.rows().get(key)));
        for (Contents.Key key : keys.stream().sorted(Contents.Key.ORDER).toList()) {
            Contents.Cell wanted = due.rows().get(key);
            Contents.Cell actual = found.rows().get(key);
            if (wanted == null) {
                return wrongRows(null, key + " is there, though the surviving commits leave no such row");
            } else if (key.equals(Contents.COUNTER)) {
                return wrongRows(null, "the counter does not stand at " + wanted.commit() + ", the number of tickets");
            }
            Commit writer = commits.get(wanted.commit() - commits.get(0).number);
            return wrongRows(writer, writer + " is there only in part: " + key + " " + describe(actual, wanted));
        }
        return Optional.empty();
    }

    private static String describe(Contents.@Nullable Cell actual, Contents.Cell wanted) {
        if (actual == null) {
            return "is missing";
        }
        return actual.commit() == wanted.commit() ? "holds the wrong bytes" : "is from commit " + actual.commit();
    }

    private static Optional<Violation> wrongRows(@Nullable Commit commit, String message) {
        return Optional.of(new Violation(Violation.Kind.WRONG_ROWS, commit, message));
    }

    private void settle(Commit commit, boolean present) {
        boolean open = commit.standing == Standing.IN_DOUBT
                || commit.standing == Standing.UNPROMISED
                || commit.standing == Standing.FORFEIT;
        if (open && commit.life < life) {
            commit.standing = present ? Standing.RECOVERED : Standing.DROPPED;
            // Log that was lost unnoticed takes the memory of its serial numbers with it.
            tickets.values().removeIf(holder -> !present && holder.equals(commit));
        }
    }
}
