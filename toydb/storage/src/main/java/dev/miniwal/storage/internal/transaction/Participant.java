package dev.miniwal.storage.internal.transaction;

import dev.miniwal.engine.Transaction;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.host.spi.WaitQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** One session among the others, running one transaction after another. For one thread at a time. */
public final class Participant {
    private final Transactions transactions;
    private final Supplier<Transaction> log;
    private final Runnable checkCancelled;
    private final List<Visibility> views = new ArrayList<>();
    final WaitQueue wakeUps;

    /** 0 until the transaction writes. */
    private long id;

    private int commands;

    public Participant(
            Transactions transactions, Supplier<Transaction> log, WaitQueue wakeUps, Runnable checkCancelled) {
        this.transactions = transactions;
        this.log = log;
        this.wakeUps = wakeUps;
        this.checkCancelled = checkCancelled;
    }

    public Transactions transactions() {
        return transactions;
    }

    /** Call {@link #id} before logging a record of the transaction, so that others know that it runs. */
    public Transaction log() {
        return log.get();
    }

    public long id() {
        if (id == 0) {
            id = transactions.begin(log());
            transactions.locks.begin(this, id);
        }
        return id;
    }

    public boolean hasId() {
        return id != 0;
    }

    public boolean is(long other) {
        return id == other && hasId();
    }

    public Visibility newView() {
        Visibility view = transactions.open(this, commands);
        commands = Math.incrementExact(commands);
        views.add(view);
        return view;
    }

    /** Keeps the versions that are live now from being pruned, beyond the end of the transaction, until it is closed. */
    public Visibility holdBackPruning() {
        return transactions.open(this, commands);
    }

    void close(Visibility view) {
        views.remove(view);
        transactions.close(view);
    }

    public void checkCancelled() {
        checkCancelled.run();
    }

    /** For any thread. */
    public void wake() {
        wakeUps.wakeAll();
    }

    public void lockTable(String name, boolean exclusive) {
        transactions.locks.lockTable(this, name, exclusive);
    }

    /** Waits until it is worth trying again for a row that another transaction holds. See {@link #leaveLine}. */
    public void awaitRow(int relation, byte[] key, long holder) {
        transactions.locks.awaitRow(this, relation, key, holder);
    }

    /** Lets the next in line for the row have a try. */
    public void leaveLine() {
        transactions.locks.leaveLine(this);
    }

    /** The transaction runs, as far as anyone can see, until its commit is as durable as the settings ask. */
    public long commit(Settings settings) {
        try {
            return log().commit(settings);
        } finally {
            end();
        }
    }

    public void abort() {
        log().abort();
        end();
    }

    private void end() {
        views.forEach(transactions::close);
        views.clear();
        if (hasId()) {
            transactions.end(id);
        }
        transactions.locks.releaseAll(this, id);
        id = 0;
        commands = 0;
    }
}
