package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.syntax.Expression.Frame;
import java.util.List;

/** One call with {@code OVER}. Its slot, and for an aggregate its filter, are those of the inner call. */
public record WindowCall(AggregateCall inner, List<Scalar> partitionBy, List<SortKey> orderBy, Frame frame) {}
