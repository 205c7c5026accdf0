package dev.miniwal.lab.internal.bench;

import dev.miniwal.lab.spi.Limits;
import dev.miniwal.testkit.spi.stage.Setup;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The live benches. When there are too many, the one unused for longest goes. Its tab loses nothing: runs repeat
 * exactly, so the page plays its steps again on a new one.
 */
public final class Benches implements AutoCloseable {
    private final Limits limits;
    private final Map<String, Bench> byLastUse = new LinkedHashMap<>(16, 0.75f, true);

    public Benches(Limits limits) {
        this.limits = limits;
    }

    /** The overrides are settings that win over those of the steps. */
    public synchronized Bench open(Setup setup, Map<String, String> overrides) {
        byLastUse.values().removeIf(Bench::isClosed);
        if (byLastUse.size() >= limits.benches()) {
            close(byLastUse.keySet().iterator().next());
        }
        Bench bench = new Bench(setup, overrides, limits);
        byLastUse.put(bench.id(), bench);
        return bench;
    }

    public synchronized Optional<Bench> find(String id) {
        byLastUse.values().removeIf(Bench::isClosed);
        return Optional.ofNullable(byLastUse.get(id));
    }

    public synchronized void close(String id) {
        Optional.ofNullable(byLastUse.remove(id)).ifPresent(Bench::close);
    }

    @Override
    public synchronized void close() {
        byLastUse.values().forEach(Bench::close);
        byLastUse.clear();
    }
}
