package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.syntax.Query.CommonTable;
import dev.miniwal.database.internal.type.Type;
import java.util.List;

/** Plans an {@code INSERT}, {@code UPDATE} or {@code DELETE} that stands within {@code WITH}. */
public interface WritesWithin {
    WritesWithin REFUSED = (table, scope) -> {
        throw unsupported("a statement that writes, within WITH below the top level,")
                .withPosition(table.name().position());
    };

    /** Returns the columns of its {@code RETURNING}. */
    List<Type.Member> bind(CommonTable table, Scope scope);
}
