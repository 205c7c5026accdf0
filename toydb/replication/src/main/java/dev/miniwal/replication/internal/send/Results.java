package dev.miniwal.replication.internal.send;

import dev.miniwal.replication.spi.link.Link;
import dev.miniwal.replication.spi.link.WireMessage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Answers to commands. Each is at most one row of text. */
final class Results {
    private static final int TEXT = 25;

    private Results() {}

    /** {@code columns} are names with spaces between them. */
    static void send(Link link, String tag, String columns, @Nullable Object... values) throws IOException {
        WireMessage.Builder description = WireMessage.of('T').int16(values.length);
        for (String name : columns.split(" ", -1)) {
            description
                    .string(name)
                    .int32(0)
                    .int16(0)
                    .int32(TEXT)
                    .int16(-1)
                    .int32(-1)
                    .int16(0);
        }
        WireMessage.Builder row = WireMessage.of(WireMessage.ROW).int16(values.length);
        for (Object value : values) {
            row.value(value == null ? null : value.toString());
        }
        link.send(description.build());
        link.send(row.build());
        complete(link, tag);
    }

    static void complete(Link link, String tag) throws IOException {
        link.send(WireMessage.of('C').string(tag).build());
    }
}
