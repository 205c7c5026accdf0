package dev.miniwal.database.internal.pgcatalog;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.catalog.Check;
import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.catalog.Index;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.Library;
import java.util.List;

/** {@code pg_constraint}. */
final class ConstraintCatalogs {
    static final int PG_CONSTRAINT = 2606;

    private ConstraintCatalogs() {}

    static void define(Library views) {
        Computed.define(
                views,
                "pg_constraint",
                PG_CONSTRAINT,
                """
                oid oid, conname name, connamespace oid, contype char, condeferrable bool, condeferred bool,
                conenforced bool = t, convalidated bool, conrelid oid, contypid oid = 0, conindid oid, conparentid oid = 0,
                confrelid oid, confupdtype char, confdeltype char, confmatchtype char, conislocal bool = t,
                coninhcount int2 = 0, connoinherit bool, conperiod bool = f, conkey int2[], confkey int2[],
                confdelsetcols int2[] = null, conbin text""",
                (context, out) -> List.copyOf(
                                ListedConstraint.byOid(context.catalog()).values())
                        .forEach(constraint -> row(constraint, context, out)));
    }

    private static void row(ListedConstraint constraint, Context context, Computed.Output out) {
        Table table = constraint.table();
        ForeignKey key = constraint.source() instanceof ForeignKey found ? found : null;
        out.row(
                constraint.oid(),
                constraint.name(),
                table.title().schema(),
                constraint.kind(),
                key != null && key.deferrable(),
                key != null && key.deferred(),
                constraint.isValid(),
                table.oid(),
                key != null ? key.parentIndex() : constraint.source() instanceof Index index ? index.oid() : 0,
                key == null ? 0 : key.parent(),
                key == null ? ' ' : code(key.onUpdate()),
                key == null ? ' ' : code(key.onDelete()),
                key == null ? ' ' : key.matchFull() ? 'f' : 's',
                key != null || constraint.source() instanceof Index,
                fromOne(constraint.columns()),
                key == null ? null : fromOne(key.parentColumns()),
                constraint.source() instanceof Check check
                        ? Binding.deparse(context, table, check.condition(), false)
                        : null);
    }

    private static char code(ForeignKey.Rule rule) {
        return switch (rule) {
            case NO_ACTION -> 'a';
            case RESTRICT -> 'r';
            case CASCADE -> 'c';
            case SET_NULL -> 'n';
            case SET_DEFAULT -> 'd';
        };
    }

    private static List<Integer> fromOne(List<Integer> columns) {
        return columns.stream().map(column -> column + 1).toList();
    }
}
