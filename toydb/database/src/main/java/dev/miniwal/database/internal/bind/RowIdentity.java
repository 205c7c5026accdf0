package dev.miniwal.database.internal.bind;

import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.storage.spi.StoredRow;
import java.util.List;

/**
 * The column {@code ctid}, by which Hibernate joins a table to itself in a bulk update. Rows here have no fixed place in
 * a page, so it is the row's stored key: it tells rows apart, and is a {@code bytea}.
 */
final class RowIdentity {
    private static final Type KEY = Type.of(Base.BYTEA);
    private static final Type VERSION = Type.of(Base.ANY);
    private static final Routine KEY_OF = new Routine(
            "ctid",
            List.of(new Routine.Input("", VERSION, null)),
            false,
            List.of(new Type.Member("ctid", KEY)),
            Routine.Kind.IMMUTABLE,
            true,
            a -> ((StoredRow) a.get(0)).key());

    private RowIdentity() {}

    static Scope.Variable of(int versionSlot) {
        return new Scope.Variable(
                "ctid",
                new Scalar.Call(KEY, KEY_OF, List.of(new Scalar.Field(VERSION, versionSlot)), List.of(VERSION)),
                null);
    }
}
