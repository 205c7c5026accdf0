package dev.miniwal.host.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.wal.Counter;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.InjectionPoints;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** How one engine is watched and tampered with: its counters, its listener, its injection points and its safeguards. */
public final class Instruments {
    private final Set<Safeguard> disabled = EnumSet.noneOf(Safeguard.class);
    private final WalListener listener;
    private final InjectionPointTable injectionPoints;
    private final Map<Counter, AtomicLong> counters = new EnumMap<>(Counter.class);

    Instruments(Set<Safeguard> disabled, WalListener listener, InjectionPointTable injectionPoints) {
        this.disabled.addAll(disabled);
        this.listener = listener;
        this.injectionPoints = injectionPoints;
        for (Counter counter : Counter.values()) {
            counters.put(counter, new AtomicLong());
        }
    }

    /** Whether a safeguard is on. */
    public boolean upholds(Safeguard safeguard) {
        return !disabled.contains(safeguard);
    }

    /** Marks a place where a test may hold the thread, or make it fail. */
    public void reach(InjectionPoint point) {
        injectionPoints.reach(point);
    }

    public InjectionPoints injectionPoints() {
        return injectionPoints;
    }

    public WalListener listener() {
        return listener;
    }

    public void count(Counter counter, long amount) {
        requireNonNull(counters.get(counter)).addAndGet(amount);
    }

    public long total(Counter counter) {
        return requireNonNull(counters.get(counter)).get();
    }
}
