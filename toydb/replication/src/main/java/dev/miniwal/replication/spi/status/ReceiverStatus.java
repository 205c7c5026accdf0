package dev.miniwal.replication.spi.status;

import dev.miniwal.replication.spi.link.ConnInfo;
import java.util.Optional;

/** The row of {@code pg_stat_wal_receiver}. */
public record ReceiverStatus(
        ConnInfo primary, Optional<String> slot, int timeline, long startLsn, long writtenLsn, long flushedLsn) {}
