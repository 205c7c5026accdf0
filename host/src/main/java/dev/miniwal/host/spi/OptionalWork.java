package dev.miniwal.host.spi;

/**
 * A thread's work that only does sooner what a commit or a checkpoint would do anyway. A scheduler may leave it undone,
 * and then only asynchronous commits wait longer for the disk.
 */
public interface OptionalWork extends Runnable {}
