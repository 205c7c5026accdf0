package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.INVALID_CURSOR_NAME;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.Result;
import dev.miniwal.database.sql.Row;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A started statement's rows. While a query's are not all read, it is part of its transaction and ends with it. */
final class OpenResult implements Result {
    private final Backend backend;
    private final Prepared statement;
    private final Execution run;
    private final Outcome outcome;
    private final Heading heading;
    private long read;
    private boolean finished;
    private boolean closed;

    OpenResult(Backend backend, Prepared statement, Heading heading, Execution run, Outcome outcome) {
        this.backend = backend;
        this.statement = statement;
        this.heading = heading;
        this.run = run;
        this.outcome = outcome;
    }

    boolean isLazy() {
        return outcome.count() == Outcome.AS_READ;
    }

    boolean reads(int relation) {
        return statement.uses(relation);
    }

    @Override
    public List<Column> columns() {
        return heading.columns();
    }

    @Override
    public @Nullable Row next() {
        if (finished) {
            return null;
        } else if (closed) {
            throw INVALID_CURSOR_NAME
                    .error("the result was closed, or its transaction ended, before its last row")
                    .withHint("To run other statements while reading one, open a transaction first.");
        }
        Object[] values = backend.attempt(outcome.rows()::next);
        if (values == null) {
            finished = true;
            close();
            return null;
        }
        read++;
        return new ResultRow(heading, values, backend.zone());
    }

    @Override
    public Iterator<Row> iterator() {
        return Stream.generate(this::next).takeWhile(Objects::nonNull).iterator();
    }

    @Override
    public long count() {
        return outcome.count() < 0 ? read : outcome.count();
    }

    @Override
    public String tag() {
        return outcome.count() == Outcome.UNCOUNTED ? outcome.command() : outcome.command() + " " + count();
    }

    @Override
    public void close() {
        if (!closed) {
            release();
            backend.perform(() -> backend.transactions.letGo(this));
        }
    }

    void release() {
        closed = true;
        run.end();
    }
}
