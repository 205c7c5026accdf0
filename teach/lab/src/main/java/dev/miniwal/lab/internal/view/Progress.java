package dev.miniwal.lab.internal.view;

import dev.miniwal.engine.Engine;

/** How far an engine has taken its log, or had when it ended. */
record Progress(long writeLsn, long flushLsn) {
    /** Records that no engine is known to have written were read from files. */
    static final Progress ALL_ON_DISK = new Progress(Long.MAX_VALUE, Long.MAX_VALUE);

    static Progress of(Engine engine) {
        return engine.isInRecovery()
                ? ALL_ON_DISK
                : new Progress(engine.writeLsn().value(), engine.flushLsn().value());
    }

    Tail.Place placeOf(long endLsn) {
        if (endLsn <= flushLsn) {
            return Tail.Place.FLUSHED;
        }
        return endLsn <= writeLsn ? Tail.Place.WRITTEN : Tail.Place.IN_MEMORY;
    }
}
