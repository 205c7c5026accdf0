package dev.miniwal.database.internal.syntax;

import dev.miniwal.database.internal.syntax.Expression.Invocation;
import dev.miniwal.database.internal.syntax.Expression.Over;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.storage.spi.lock.RowLock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query as it was written: a body, and the clauses that apply to the body as a whole. */
public record Query(
        List<CommonTable> with,
        QueryBody body,
        List<Order> orderBy,
        @Nullable Expression limit,
        @Nullable Expression offset,
        List<Locking> locking,
        int position)
        implements Statement {
    public static Query of(QueryBody body, int position) {
        return new Query(List.of(), body, List.of(), null, null, List.of(), position);
    }

    /** Whether it is no more than its body. */
    public boolean isBare() {
        return with.isEmpty() && orderBy.isEmpty() && limit == null && offset == null && locking.isEmpty();
    }

    /** Its statement is a query, or one that writes. */
    public record CommonTable(
            Name name, List<Name> columns, Statement statement, boolean materialized, boolean recursive) {}

    public record Order(Expression expression, boolean descending, boolean nullsFirst) {}

    /** No tables means all. */
    public record Locking(RowLock strength, RowLock.Wait ifBusy, List<Name> tables) {}

    public record Item(Expression expression, @Nullable String alias) {}

    public sealed interface QueryBody {}

    public record Select(
            boolean distinct,
            List<Expression> distinctOn,
            List<Item> items,
            List<From> from,
            @Nullable Expression where,
            List<Expression> groupBy,
            @Nullable Expression having,
            Map<String, Over> windows)
            implements QueryBody {
        static Select of(List<Item> items, From from) {
            return new Select(false, List.of(), items, List.of(from), null, List.of(), null, Map.of());
        }
    }

    public record ValuesList(List<List<Expression>> rows) implements QueryBody {}

    /** A run of one kind of {@code UNION} is one node, so that its length is no depth. The others have two operands. */
    public record SetOperation(String operator, boolean all, List<Query> operands) implements QueryBody {}

    public record Alias(@Nullable Name table, List<Name> columns) {
        public static final Alias NONE = new Alias(null, List.of());
    }

    public sealed interface From {}

    public record NamedTable(QualifiedName name, Alias alias) implements From {}

    public record FunctionTable(Invocation call, boolean ordinality, Alias alias) implements From {}

    public record DerivedTable(Query query, boolean lateral, Alias alias) implements From {}

    /** An outer join keeps the rows of one side, or of both, that have no match. */
    public record JoinedTable(
            From left,
            From right,
            boolean keepsLeft,
            boolean keepsRight,
            @Nullable Expression on,
            List<Name> using,
            boolean natural,
            Alias alias)
            implements From {}
}
