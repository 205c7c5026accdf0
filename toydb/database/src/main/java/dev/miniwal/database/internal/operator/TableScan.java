package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.storage.spi.Scan;
import dev.miniwal.storage.spi.StoredRow;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a table: all of it, or some ranges of an index. The slot after its columns gets the row's stored version. */
public final class TableScan implements Operator {
    private final TypedTable table;
    private final String alias;
    private final int first;
    private final boolean[] wanted;
    private final @Nullable KeyRanges ranges;

    /** Only the columns whose slots are used are decoded. */
    public TableScan(TypedTable table, String alias, int first, BitSet used, @Nullable KeyRanges ranges) {
        this.table = table;
        this.alias = alias;
        this.first = first;
        this.ranges = ranges;
        BitSet columns = used.get(first, first + table.width());
        this.wanted = new boolean[columns.length()];
        columns.stream().forEach(column -> wanted[column] = true);
    }

    @Override
    public Cursor open(Object[] row, Execution run) {
        Scan scan = ranges == null
                ? table.scan(run.snapshot())
                : table.scan(
                        run.snapshot(), table.index(ranges.index().definition().oid()), ranges.evaluate(row, run), run);
        return () -> {
            run.context().checkCancelled();
            StoredRow version = scan.next();
            if (version != null) {
                table.decode(version, wanted, row, first);
                row[first + table.width()] = version;
            }
            return version != null;
        };
    }

    @Override
    public String describe(Deparser sql) {
        String name = table.definition().name();
        String on = " on " + name + (alias.equals(name) ? "" : " " + alias);
        if (ranges == null) {
            return "Seq Scan" + on;
        }
        List<Scalar> conditions =
                ranges.all().stream().map(KeyRanges.Bound::condition).toList();
        return "Index Scan using " + ranges.index().definition().name() + on
                + (conditions.isEmpty() ? "" : ": " + sql.sql(Junction.and(conditions)));
    }
}
