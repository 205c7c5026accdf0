package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.unsupported;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** What reading a value's text may depend on. The defaults are those of no session. */
public interface Style {
    Style UTC = in(ZoneOffset.UTC);

    static Style in(ZoneId zone) {
        return () -> zone;
    }

    ZoneId zone();

    /** How {@code 01/02/03} is read: {@code MDY}, {@code DMY} or {@code YMD}. */
    default String dateOrder() {
        return "MDY";
    }

    /** What {@code 'now'} and {@code 'today'} go by. */
    default Instant transactionStart() {
        throw unsupported("the current time, in this place,");
    }

    /** Finds an object by its name, for a value of {@code regclass} or its kin. */
    default ObjectName objectNamed(Base kind, String name) {
        throw unsupported("type " + kind.sqlName() + ", in this place,");
    }

    default ObjectName objectNumbered(Base kind, long oid) {
        return new ObjectName(oid, Long.toString(oid));
    }
}
