package dev.miniwal.testkit.spi.stage;

import dev.miniwal.replication.spi.link.ConnInfo;
import dev.miniwal.replication.spi.link.Link;
import dev.miniwal.replication.spi.link.MemoryLink;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The machines of a stage, and the cables between their databases. Nothing on it is a socket. */
final class Network {
    static final String FIRST_MACHINE = "main";

    private static final int MOST_MACHINES = 8;

    private final Map<String, Computer> sites = new LinkedHashMap<>();
    private final Map<Set<StagedServer>, MemoryLink.Cable> cables = new HashMap<>();
    private final World first;
    private final Map<String, String> overrides;
    private final boolean explaining;

    Network(World first, Map<String, String> overrides, boolean explaining) {
        this.first = first;
        this.overrides = overrides;
        this.explaining = explaining;
    }

    Collection<Computer> sites() {
        return sites.values();
    }

    /** It is made when it is first named. */
    Computer site(String name) {
        if (sites.size() == MOST_MACHINES && !sites.containsKey(name)) {
            throw Failure.mistake("a scenario can have at most " + MOST_MACHINES + " machines");
        }
        return sites.computeIfAbsent(
                name,
                absent -> new Computer(name, sites.isEmpty() ? first : new World(first, sites.size()), explaining));
    }

    StagedServer server(Computer site, String directory) {
        return site.servers.computeIfAbsent(
                directory,
                absent -> new StagedServer(
                        directory, site, overrides, (from, primary, opened) -> dial(site, from, primary, opened)));
    }

    /** A host is a machine, and then means its first directory; or else a directory on the machine that asks. */
    Optional<StagedServer> find(Computer from, String host) {
        return sites.containsKey(host)
                ? Optional.of(server(site(host), Computer.FIRST_DIRECTORY))
                : Optional.ofNullable(from.servers.get(host));
    }

    MemoryLink.Cable cable(StagedServer one, StagedServer other) {
        return cables.computeIfAbsent(Set.copyOf(List.of(one, other)), pair -> new MemoryLink.Cable(first.scheduler()));
    }

    private void dial(Computer site, StagedServer from, ConnInfo primary, Consumer<Link> opened) throws IOException {
        StagedServer to = find(site, primary.host())
                .filter(found -> found.isRunning() && !found.equals(from))
                .orElseThrow(() -> new IOException("no database runs there"));
        opened.accept(cable(from, to).connect(far -> to.accept(far, primary.applicationName())));
    }
}
