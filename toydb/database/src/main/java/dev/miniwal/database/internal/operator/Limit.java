package dev.miniwal.database.internal.operator;

import static dev.miniwal.database.internal.SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE;
import static dev.miniwal.database.internal.SqlState.INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import java.util.List;

/** Skips some rows and takes some. It reads no row beyond the last that it returns. */
public record Limit(Operator input, Counts counts) implements Operator {
    /** A NULL is as good as no clause. */
    public record Counts(Scalar offset, Scalar limit) {
        long skipped(Object[] row, Execution run) {
            return evaluate(offset, 0, INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE, "OFFSET", row, run);
        }

        long taken(Object[] row, Execution run) {
            return evaluate(limit, Long.MAX_VALUE, INVALID_ROW_COUNT_IN_LIMIT_CLAUSE, "LIMIT", row, run);
        }

        long lastRow(Object[] row, Execution run) {
            long taken = taken(row, run);
            return offset.isVolatile() || limit.isVolatile()
                    ? Long.MAX_VALUE
                    : taken + Math.min(skipped(row, run), Long.MAX_VALUE - taken);
        }

        private static long evaluate(
                Scalar count, long ifNull, SqlState ifNegative, String clause, Object[] row, Execution run) {
            long value = count.evaluate(row, run) instanceof Long given ? given : ifNull;
            if (value < 0) {
                throw ifNegative.error(clause + " must not be negative");
            }
            return value;
        }
    }

    @Override
    public Cursor open(Object[] row, Execution run) {
        long skipped = counts.skipped(row, run);
        long taken = counts.taken(row, run);
        Cursor rows = taken == 0 ? Cursor.EMPTY : input.open(row, run);
        long[] read = {0};
        return () -> {
            while (read[0] - skipped < taken && rows.next()) {
                if (++read[0] > skipped) {
                    return true;
                }
            }
            return false;
        };
    }

    @Override
    public String describe(Deparser sql) {
        return "Limit";
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }
}
