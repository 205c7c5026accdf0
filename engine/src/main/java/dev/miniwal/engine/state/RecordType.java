package dev.miniwal.engine.state;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;

/** One kind of change to the state, with the code that applies it. Immutable. */
public final class RecordType {
    static {
        // Chronicle would start a thread that outlives every engine. Told this, it frees things on the spot instead.
        System.getProperties().putIfAbsent("background.releaser", "false");
    }

    private final String name;
    private final Consumer<BytesIn<?>> redo;

    /**
     * The engine calls {@code redo} exactly once for each committed change: during its commit, or during recovery if
     * the saved state lacks it. Calls come one at a time, in commit order, on any thread. It must give the same result
     * every time and must not throw, since the change is in the log by then; check input before committing it.
     *
     * @param name stored in each record, so it must stay the same from run to run; at most 255 bytes
     */
    public RecordType(String name, Consumer<BytesIn<?>> redo) {
        this.name = name;
        this.redo = redo;
    }

    /** Makes a change of this type, whose content is what {@code writer} writes and {@code redo} will read. */
    public Change change(Consumer<BytesOut<?>> writer) {
        Bytes<?> content = Bytes.allocateElasticOnHeap();
        writer.accept(content);
        return new Change(name, ByteBuffer.wrap(content.toByteArray()));
    }

    public String name() {
        return name;
    }

    public Consumer<BytesIn<?>> redo() {
        return redo;
    }
}
