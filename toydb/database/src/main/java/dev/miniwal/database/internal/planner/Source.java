package dev.miniwal.database.internal.planner;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.table.TypedIndex;
import dev.miniwal.database.internal.table.TypedTable;
import java.util.BitSet;
import java.util.List;

/** What a query reads from, bound but not yet planned. */
public sealed interface Source {

    /** The slots that it fills. */
    BitSet slots();

    /** The slots outside it that it reads, as a {@code LATERAL} item does. */
    default BitSet outerSlots() {
        return new BitSet();
    }

    /**
     * A table, whose columns begin at a slot and are followed by the row's version.
     *
     * @param indexes bound over those slots
     */
    record TableSource(TypedTable table, String alias, int first, List<TypedIndex> indexes) implements Source {
        @Override
        public BitSet slots() {
            return RowSlots.range(first, table.width() + 1);
        }
    }

    /** A function or a computed relation, whose columns are followed by the row's number. */
    record FunctionSource(Call call, int first, int columns) implements Source {
        @Override
        public BitSet slots() {
            return RowSlots.range(first, columns + 1);
        }

        @Override
        public BitSet outerSlots() {
            return call.reads();
        }
    }

    record ValuesSource(List<List<Scalar>> rows, int first, BitSet outerSlots) implements Source {
        /** What a query with no {@code FROM} reads. */
        public static Source oneEmptyRow() {
            return new ValuesSource(List.of(List.of()), 0, new BitSet());
        }

        @Override
        public BitSet slots() {
            return RowSlots.range(first, rows.get(0).size());
        }
    }

    /** A subquery or a view. */
    record QuerySource(QueryBlock block) implements Source {
        @Override
        public BitSet slots() {
            return RowSlots.of(block.outputSlots());
        }

        @Override
        public BitSet outerSlots() {
            return block.outerSlots();
        }
    }

    /** One use of a {@code WITH} query. The first has the query's own output slots. */
    record CommonSource(CommonQuery query, List<Integer> columns) implements Source {
        @Override
        public BitSet slots() {
            return RowSlots.of(columns);
        }

        @Override
        public BitSet outerSlots() {
            return query.block().outerSlots();
        }
    }

    /** What a statement within {@code WITH} has returned, which the run keeps under an owner. */
    record WrittenSource(Object owner, String name, List<Integer> columns) implements Source {
        @Override
        public BitSet slots() {
            return RowSlots.of(columns);
        }
    }

    /** A set operation. The casts give each operand's outputs the types of the result. */
    record SetSource(
            String operator, boolean all, List<QueryBlock> operands, List<List<Scalar>> casts, List<Field> columns)
            implements Source {
        @Override
        public BitSet slots() {
            return RowSlots.of(columns.stream().map(Field::slot).toList());
        }

        @Override
        public BitSet outerSlots() {
            return operands.stream().map(QueryBlock::outerSlots).reduce(new BitSet(), RowSlots::union);
        }
    }

    /** A right join is a left one with its sides swapped, so the right side is kept only if the left is. */
    record JoinSource(
            Source left,
            Source right,
            boolean keepsLeft,
            boolean keepsRight,
            Scalar on,
            BitSet slots,
            BitSet outerSlots)
            implements Source {
        public static JoinSource of(Source left, Source right, boolean keepsLeft, boolean keepsRight, Scalar on) {
            if (keepsRight && !keepsLeft) {
                return of(right, left, true, false, on);
            }
            BitSet slots = RowSlots.union(left.slots(), right.slots());
            return new JoinSource(
                    left,
                    right,
                    keepsLeft,
                    keepsRight,
                    on,
                    slots,
                    RowSlots.without(
                            RowSlots.union(on.reads(), RowSlots.union(left.outerSlots(), right.outerSlots())), slots));
        }
    }
}
