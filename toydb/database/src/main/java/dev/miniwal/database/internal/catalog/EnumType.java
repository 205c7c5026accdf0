package dev.miniwal.database.internal.catalog;

import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.database.internal.type.Enumeration;
import java.util.List;

/** An enum type, with its labels in order. */
public record EnumType(Title title, int arrayOid, List<Enumeration.Label> labels) implements Definition {
    @Override
    public EnumType withTitle(Title other) {
        return new EnumType(other, arrayOid, labels);
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.TYPE;
    }
}
