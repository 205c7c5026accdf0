package dev.miniwal.database.internal.session;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.plan.Plan.ResultColumn;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.spi.WireField;
import dev.miniwal.database.sql.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The columns of a result: as the database knows them, as the public API shows them, and as the wire does. */
record Heading(List<Type> types, List<Column> columns, List<WireField> fields) {
    static Heading of(List<ResultColumn> results) {
        List<Type> types = new ArrayList<>(results.size());
        List<Column> columns = new ArrayList<>(results.size());
        List<WireField> fields = new ArrayList<>(results.size());
        for (ResultColumn result : results) {
            Type type = result.type();
            Binding.Origin origin = result.origin();
            types.add(type);
            columns.add(new Column(result.name(), type.base().exported(), type.modifier()));
            fields.add(new WireField(
                    result.name(),
                    origin == null ? 0 : origin.relation(),
                    origin == null ? 0 : origin.column() + 1,
                    type.oid(),
                    type.base().length(),
                    type.modifier()));
        }
        return new Heading(types, Collections.unmodifiableList(columns), fields);
    }

    /** Whether a client that was told of one could read rows of the other. */
    boolean isLike(Heading other) {
        return columns.equals(other.columns)
                && types.stream()
                        .map(Type::oid)
                        .toList()
                        .equals(other.types.stream().map(Type::oid).toList());
    }
}
