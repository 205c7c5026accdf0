package dev.miniwal.database.spi;

import dev.miniwal.database.sql.Row;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** A row as PostgreSQL's protocol sends it. */
public interface WireRow extends Row {
    /** Null for NULL. */
    byte @Nullable [] encode(int column, boolean binary, Charset encoding);
}
