package dev.miniwal.database.internal.expression;

import static dev.miniwal.database.internal.SqlState.OUT_OF_MEMORY;

import dev.miniwal.database.internal.Memory;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.storage.spi.Snapshot;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of one statement: its parameters, its snapshot, and what its operators keep and hold. */
public final class Execution {
    private final Context context;
    private Object[] parameters;
    private final Memory.Share share;
    private @Nullable Snapshot snapshot;
    private @Nullable Map<Object, Object> kept;
    private @Nullable Map<Object, Account> accounts;
    private long heldBytes;
    private long maxBytes = -1;

    public Execution(Context context, Object[] parameters) {
        this.context = context;
        this.parameters = parameters;
        this.share = context.memory().newShare();
    }

    public Context context() {
        return context;
    }

    /** For {@code EXECUTE}, which computes those of the statement that it runs. */
    public void setParameters(Object[] values) {
        parameters = values;
    }

    @Nullable
    Object parameter(int index) {
        return parameters[index];
    }

    /** What the statement sees of tables. It is taken at the first need, which comes after they are locked. */
    public Snapshot snapshot() {
        snapshot = snapshot == null ? context.storage().snapshot() : snapshot;
        return snapshot;
    }

    /** The statement's part of the memory that all share. What is held there directly does not count for {@code work_mem}. */
    public Memory.Share share() {
        return share;
    }

    /** What a part of the plan last {@link #keep}s in this run. A plan itself has no state, so it can run twice at once. */
    public @Nullable Object kept(Object owner) {
        return kept == null ? null : kept.get(owner);
    }

    /** If they are {@link Rows}, they are closed when they are replaced, or at the end. */
    public void keep(Object owner, Object value) {
        kept = kept == null ? new IdentityHashMap<>() : kept;
        if (kept.put(owner, value) instanceof Rows earlier) {
            earlier.close();
        }
    }

    /** A new account for a part of the plan. What that held in an earlier round is free again. */
    public Account account(Object owner, String purpose) {
        accounts = accounts == null ? new IdentityHashMap<>() : accounts;
        maxBytes = maxBytes < 0 ? context.settings().get(SqlSettings.WORK_MEM) : maxBytes;
        Account account = new Account(purpose);
        Account earlier = accounts.put(owner, account);
        if (earlier != null) {
            earlier.release();
        }
        return account;
    }

    /** The memory of the rows that one operator keeps. Nothing spills to disk, so past the limit it fails. */
    public final class Account {
        private final String purpose;
        private long bytes;

        private Account(String purpose) {
            this.purpose = purpose;
        }

        /** A negative amount gives some back. */
        public void hold(long more) {
            if (heldBytes + more > maxBytes) {
                throw OUT_OF_MEMORY
                        .error(purpose + " needs more memory than work_mem ("
                                + context.settings().show("work_mem") + ")")
                        .withHint("Select fewer rows, or raise work_mem.");
            }
            share.hold(more, purpose);
            heldBytes += more;
            bytes += more;
        }

        /** For a cache, which the statement can do without. It leaves half of {@code work_mem} to the rest. */
        public boolean tryHold(long more) {
            boolean fits = heldBytes + more <= maxBytes / 2 && share.tryHold(more);
            heldBytes += fits ? more : 0;
            bytes += fits ? more : 0;
            return fits;
        }

        public void release() {
            hold(-bytes);
        }
    }

    /** It may be called again. */
    public void end() {
        share.release();
        if (snapshot != null) {
            snapshot.close();
        }
        Map<Object, Object> open = kept;
        kept = null;
        if (open != null) {
            open.values().stream().filter(Rows.class::isInstance).forEach(rows -> ((Rows) rows).close());
        }
    }
}
