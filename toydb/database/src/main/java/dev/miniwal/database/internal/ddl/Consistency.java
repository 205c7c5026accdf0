package dev.miniwal.database.internal.ddl;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.Library;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.table.Keys;
import dev.miniwal.database.internal.table.Tables;
import dev.miniwal.database.internal.table.TypedIndex;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.write.Relationship;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.storage.spi.Scan;
import dev.miniwal.storage.spi.Snapshot;
import dev.miniwal.storage.spi.StoredRow;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Checks that each index agrees with its table, and that each constraint holds. It changes nothing. */
public final class Consistency {
    private Consistency() {}

    public static void define(Library functions) {
        functions.define(
                "miniwal_check() (problem text)",
                Routine.Kind.ROWS,
                a -> Rows.of(problems(a.context(), true).stream().map(problem -> new Object[] {problem})));
    }

    /** At most one for each table. */
    public static List<String> problems(Context context, boolean withConstraints) {
        List<String> problems = new ArrayList<>();
        Tables tables = Binding.newTables(context);
        for (Table listed : context.catalog().refresh().all(Table.class)) {
            TypedTable table = tables.lock(listed.oid(), LockMode.ACCESS_SHARE);
            Execution run = new Execution(context, Scalar.NO_ROW);
            try {
                if (table != null && !table.stored().isQuarantined()) {
                    checkIndexes(table, run);
                    if (withConstraints) {
                        checkConstraints(table, tables, run);
                    }
                }
            } catch (SqlException e) {
                if (!e.sqlState().matches("23...|XX001")) {
                    throw e;
                }
                problems.add(
                        e.getMessage() + e.detail().map(detail -> ": " + detail).orElse(""));
            } finally {
                run.end();
            }
        }
        return problems;
    }

    private static void checkConstraints(TypedTable table, Tables tables, Execution run) {
        List<Relationship> parents = table.definition().foreignKeys().stream()
                .filter(ForeignKey::valid)
                .map(key -> Relationship.open(key, tables, LockMode.ACCESS_SHARE))
                .filter(Objects::nonNull)
                .toList();
        try (Snapshot snapshot = run.context().storage().latestSnapshot()) {
            Scan rows = table.scan(snapshot);
            for (StoredRow next = rows.next(); next != null; next = rows.next()) {
                Validation.checkRow(table, table.decode(next), run);
            }
            parents.stream()
                    .filter(relationship -> !relationship.parent().stored().isQuarantined())
                    .forEach(relationship -> relationship.validate(snapshot, run));
        }
    }

    private static void checkIndexes(TypedTable table, Execution run) {
        if (table.secondaryIndexes().isEmpty()) {
            return;
        }
        try (Snapshot snapshot = run.context().storage().latestSnapshot()) {
            long[] entries = new long[table.secondaryIndexes().size()];
            Scan rows = table.scan(snapshot);
            for (StoredRow next = rows.next(); next != null; next = rows.next()) {
                Object[] row = table.decode(next);

                for (int i = 0; i < entries.length; i++) {
                    TypedIndex index = table.secondaryIndexes().get(i);
                    byte[] key = index.entryKey(row, next.key(), run);
                    StoredRow entry = key == null ? null : table.stored(index).get(snapshot, key);
                    if (key != null && (entry == null || !Arrays.equals(entry.value(), next.key()))) {
                        throw table.damaged(index, "lacks the entry of row " + Keys.describe(next.key()));
                    }
                    entries[i] += key == null ? 0 : 1;
                }
            }
            for (int i = 0; i < entries.length; i++) {
                TypedIndex index = table.secondaryIndexes().get(i);
                long surplus = count(table.stored(index).scan(snapshot, new byte[0], null)) - entries[i];
                if (surplus != 0) {
                    throw table.damaged(index, "has " + surplus + " entries for rows that are gone");
                }
            }
        }
    }

    private static long count(Scan scan) {
        return Stream.generate(scan::next).takeWhile(Objects::nonNull).count();
    }
}
