package dev.miniwal.database.spi;

import dev.miniwal.database.sql.Connection;
import java.nio.charset.Charset;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a server needs of a connection beyond the API. Every connection is one, and its statements and rows are too. */
public interface WireConnection extends Connection {
    /** Gives the names that the client logged in with. */
    void identify(String user, String database);

    /** Declares types by their oids, with 0 for one that is to be inferred. */
    WireStatement prepare(String sql, int[] parameterOids);

    /** What {@code client_encoding} says now. */
    Charset encoding();

    /** Hears of {@code DEALLOCATE} of a name that SQL did not prepare, or with null of all, and says whether it had it. */
    void onDeallocate(Predicate<@Nullable String> listener);
}
