package dev.miniwal.engine.internal.run;

import dev.miniwal.host.spi.EventLog;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalListener;
import java.util.List;
import java.util.function.Consumer;

/** Tells every listener, and keeps what one throws from unwinding the engine in the middle of a step. */
final class Listeners implements WalListener {
    private static final EventLog LOG = EventLog.of(Listeners.class);

    private final WalListener[] listeners;

    Listeners(List<WalListener> listeners) {
        this.listeners = listeners.toArray(WalListener[]::new);
    }

    // The first three are on the commit path, where a lambda would allocate.

    @Override
    public void inserted(long startLsn, long endLsn, int resourceManager, int type) {
        for (WalListener listener : listeners) {
            try {
                listener.inserted(startLsn, endLsn, resourceManager, type);
            } catch (RuntimeException e) {
                report(e);
            }
        }
    }

    @Override
    public void flushed(long lsn) {
        for (WalListener listener : listeners) {
            try {
                listener.flushed(lsn);
            } catch (RuntimeException e) {
                report(e);
            }
        }
    }

    @Override
    public void committed(long endLsn, boolean synchronous) {
        for (WalListener listener : listeners) {
            try {
                listener.committed(endLsn, synchronous);
            } catch (RuntimeException e) {
                report(e);
            }
        }
    }

    @Override
    public void switched(String finishedSegment) {
        tell(listener -> listener.switched(finishedSegment));
    }

    @Override
    public void created(String segment) {
        tell(listener -> listener.created(segment));
    }

    @Override
    public void recycled(String oldName, String newName) {
        tell(listener -> listener.recycled(oldName, newName));
    }

    @Override
    public void removed(String segment) {
        tell(listener -> listener.removed(segment));
    }

    @Override
    public void archived(String fileName) {
        tell(listener -> listener.archived(fileName));
    }

    @Override
    public void checkpointed(Lsn redo) {
        tell(listener -> listener.checkpointed(redo));
    }

    @Override
    public void redone(LogRecord record) {
        tell(listener -> listener.redone(record));
    }

    @Override
    public void noticed(InjectionPoint point) {
        tell(listener -> listener.noticed(point));
    }

    @Override
    public void panicked(EngineStoppedException reason) {
        tell(listener -> listener.panicked(reason));
    }

    private void tell(Consumer<WalListener> event) {
        for (WalListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (RuntimeException e) {
                report(e);
            }
        }
    }

    private static void report(RuntimeException failure) {
        LOG.warn("a listener failed", failure);
    }
}
