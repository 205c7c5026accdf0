package dev.miniwal.database.spi;

import dev.miniwal.database.sql.PreparedStatement;
import java.nio.ByteBuffer;
import java.util.List;

/** A statement with the exact types that PostgreSQL's protocol speaks of. */
public interface WireStatement extends PreparedStatement {
    /** A parameter that was sent in binary, to be passed back as it is. */
    record Decoded(Object value) {}

    List<Integer> parameterOids();

    List<WireField> fields();

    Decoded decode(int parameter, ByteBuffer binary);
}
