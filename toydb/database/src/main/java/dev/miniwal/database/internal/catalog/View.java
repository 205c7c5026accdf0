package dev.miniwal.database.internal.catalog;

import dev.miniwal.database.internal.syntax.ObjectKind;
import java.util.List;
import java.util.Set;

/** A stored query. Its columns have only names, types and comments. */
public record View(Title title, List<Attribute> columns, StoredSql query) implements Definition {
    @Override
    public View withTitle(Title other) {
        return new View(other, columns, query);
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.VIEW;
    }

    @Override
    public Set<Integer> needs() {
        return Set.copyOf(query.objects().values());
    }
}
