package dev.miniwal.engine;

import dev.miniwal.engine.state.Change;
import dev.miniwal.wal.Lsn;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * One committed transaction, as a {@link CommitReader} gives it. A message outside any transaction comes as one of its
 * own, with the id 0.
 *
 * @param end the end of its COMMIT record, which ascends from one to the next
 * @param changes those of {@link Engine#commit}, in order
 * @param messages those of {@link Transaction#emitMessage}, in order
 */
public record Committed(long transactionId, Lsn end, List<Change> changes, List<Message> messages) {
    /** A message. Do not change the bytes of its content. */
    public record Message(String prefix, ByteBuffer content) {}
}
