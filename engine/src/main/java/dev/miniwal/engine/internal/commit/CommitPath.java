package dev.miniwal.engine.internal.commit;

import dev.miniwal.checkpointer.internal.CommitInterlock;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.internal.write.Log;
import dev.miniwal.walwriter.internal.WalWriter;

/** What all committing threads share. */
public record CommitPath(Host host, Log log, TransactionIds ids, CommitInterlock interlock, WalWriter walWriter) {}
