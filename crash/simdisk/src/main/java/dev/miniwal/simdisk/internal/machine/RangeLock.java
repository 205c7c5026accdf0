package dev.miniwal.simdisk.internal.machine;

import java.nio.channels.FileLock;

/** A lock that is held, with the handle that it goes away with. */
record RangeLock(Handle owner, long inode, FileLock lock) {}
