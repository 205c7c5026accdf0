package dev.miniwal.database.internal.expression;

import static dev.miniwal.database.internal.SqlState.OUT_OF_MEMORY;

import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.storage.spi.Snapshot;
import org.jspecify.annotations.Nullable;

/** One run of one statement: its parameters, what it reads from, and the memory that it has gathered. */
public final class Execution {
    private final Context context;
    private final Object[] parameters;
    private Rows source = Rows.NONE;
    private @Nullable Snapshot snapshot;
    private long heldBytes;

    public Execution(Context context, Object[] parameters) {
        this.context = context;
        this.parameters = parameters;
    }

    public Context context() {
        return context;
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

    /** Takes charge of the statement's one source, and returns the rows of it that meet a condition. */
    public Rows matching(Rows rows, Scalar condition) {
        source = rows;
        return rows.filter(row -> {
            context.checkCancelled();
            return condition.holds(row, this);
        });
    }

    /** Accounts for rows that are kept, or if negative let go. Nothing spills to disk, so past the limit it fails. */
    public void hold(long bytes, String purpose) {
        heldBytes += bytes;
        if (heldBytes > context.settings().get(SqlSettings.WORK_MEM)) {
            throw OUT_OF_MEMORY
                    .error(purpose + " needs more memory than work_mem ("
                            + context.settings().show("work_mem") + ")")
                    .withHint("Select fewer rows, or raise work_mem.");
        }
    }

    public void end() {
        Rows open = source;
        source = Rows.NONE;
        open.close();
        if (snapshot != null) {
            snapshot.close();
        }
    }
}
