package dev.miniwal.database.internal.catalog;

import dev.miniwal.database.internal.syntax.Names;
import dev.miniwal.database.internal.syntax.ObjectKind;
import java.util.Set;

/** An object that has a name of its own. */
public sealed interface Definition permits Schema, Table, Index, Sequence, View, EnumType {
    Title title();

    Definition withTitle(Title other);

    ObjectKind kind();

    default int oid() {
        return title().oid();
    }

    default String name() {
        return title().name();
    }

    /** The object whose row of the catalog holds this one, and whose lock guards it. */
    default int holder() {
        return oid();
    }

    /** The oids of the other objects that it cannot be without. */
    default Set<Integer> needs() {
        return Set.of();
    }

    /** Such as {@code table orders}. */
    default String describe() {
        return kind().word() + " " + Names.quoteIfNeeded(name());
    }
}
