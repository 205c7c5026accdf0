package dev.miniwal.storage.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.storage.internal.row.Leftovers;
import dev.miniwal.storage.internal.row.Pruner;
import dev.miniwal.storage.internal.transaction.ReplayedCommits;
import dev.miniwal.storage.internal.transaction.Transactions;
import dev.miniwal.storage.internal.tree.Tree;
import dev.miniwal.wal.LogRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Replay while sessions read: each record is redone under its tree's latch, and none takes a row from under a reader. */
final class HotStandby {
    private final Relations relations;
    private final ReplayedCommits commits;

    /** The names in the catalog that each open transaction has changed. */
    private final Map<Long, Set<String>> changedNames = new HashMap<>();

    /** The tables must be consistent. */
    HotStandby(Relations relations, ReplayedCommits commits) {
        this.relations = relations;
        this.commits = commits;
        Leftovers.forEachUndecided(
                relations.catalog().tree(), commits.transactions().now(), this::noteName);
    }

    private void noteName(byte[] key, long transactionId) {
        changedNames.computeIfAbsent(transactionId, absent -> new TreeSet<>()).add(new String(key, UTF_8));
    }

    Transactions transactions() {
        return commits.transactions();
    }

    void redo(LogRecord record, long transactionId, Runnable change) {
        TableRecord meaning = TableRecord.of(record).orElseThrow();
        Tree tree = relations.get(meaning.relation(), meaning.table()).tree();
        if (meaning.relation() == Relations.CATALOG && meaning.type().isOfRow()) {
            noteName(meaning.key(), transactionId);
        } else if (commits.hasOldReaders()
                && (meaning.type() == TableRecord.Type.PRUNE || meaning.type() == TableRecord.Type.FREE)) {
            List<Page> pages = record.blocks().stream()
                    .flatMap(block -> tree.tryRead((int) block.blockNumber()).stream())
                    .toList();
            commits.clearWay(view -> pages.stream()
                    .anyMatch(
                            page -> Pruner.endangers(page, view, transactions().now())));
        }
        tree.latch().run(change);
        if (meaning.type() == TableRecord.Type.REMOVE) {
            relations.forget(meaning.relation());
        }
    }

    void commit(long transactionId, long commitEndLsn, long nextId) {
        commits.commit(
                transactionId,
                commitEndLsn,
                nextId,
                Objects.requireNonNullElse(changedNames.remove(transactionId), Set.of()));
    }

    void end(long nextId) {
        commits.end(nextId);
    }
}
