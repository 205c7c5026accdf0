package dev.miniwal.wal;

/**
 * The rename frontier: from the segment being written up to {@code segment}, every file exists under a durable name.
 * The writer may enter those without a sync of {@code pg_wal}.
 *
 * @param segment the segment's number, which is its first LSN divided by the segment size
 */
public record Frontier(int timeline, long segment, String fileName) {}
