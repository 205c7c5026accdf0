package dev.miniwal.testkit.spi.stage;

import dev.miniwal.replication.spi.link.MemoryLink;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.testkit.internal.contract.Model;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Everything that steps act on. The thread that makes a stage takes part in its scheduler, so only that thread may use
 * it. The databases' threads run only while a step waits, and stand still between steps.
 */
public final class Stage implements AutoCloseable {
    private final Network network;
    private final Model model;
    private final Map<String, String> overrides;

    private final List<Function<Stage, Optional<Failure>>> played = new ArrayList<>();
    private Computer site;
    private @Nullable Damage damage;
    private List<String> quarantined = List.of();

    /**
     * Sets an empty stage.
     *
     * @param overrides settings that win over the scenario's own
     * @param explaining whether to keep the source lines and losses that an explanation needs, which is slow
     */
    public Stage(Setup setup, Map<String, String> overrides, boolean explaining) {
        this(new World(setup, SimDisk.create(setup.seed(), setup.profile())), new Model(), overrides, explaining);
    }

    private Stage(World world, Model model, Map<String, String> overrides, boolean explaining) {
        this.model = model;
        this.network = new Network(world, overrides, explaining);
        this.site = network.site(Network.FIRST_MACHINE);
        this.overrides = overrides;
    }

    /**
     * A stage on a fork of this one's disk, for trying what a crash would leave. The directory in use is the same, with
     * its settings and what its clients were told. Nothing runs there yet, and this stage notices nothing.
     */
    public Stage after(SimDisk crashed) {
        Stage fork = new Stage(new World(world().setup(), crashed), model.afterCrash(), overrides, false);
        fork.use(site.directory);
        fork.server().settings().putAll(server().settings());
        return fork;
    }

    /** The settings that the next start of the directory in use is given. */
    public Map<String, String> givenSettings() {
        Map<String, String> given = new LinkedHashMap<>(server().settings());
        given.putAll(overrides);
        return given;
    }

    /** That of the machine in use, as are the mishaps and the journal. */
    public World world() {
        return site.world;
    }

    public Mishaps mishaps() {
        return site.mishaps;
    }

    public Journal journal() {
        return site.journal;
    }

    public Model model() {
        return model;
    }

    public Remembered memory() {
        return world().memory();
    }

    public void noteDamage(Damage latest) {
        damage = latest;
    }

    public Optional<Damage> latestDamage() {
        return Optional.ofNullable(damage);
    }

    public void noteSalvage(List<String> tablesAhead) {
        quarantined = tablesAhead;
    }

    /** The tables that the latest salvage said it would quarantine. */
    public List<String> quarantined() {
        return quarantined;
    }

    /** The data directory in use. */
    public Path directory() {
        return world().path(site.directory);
    }

    /** Makes a data directory the one that later steps mean. */
    public void use(String name) {
        site.directory = name;
    }

    /** Makes a machine the one that later steps mean, with the directory that was last in use there. */
    public void useMachine(String name) {
        site = network.site(name);
    }

    /** The name of the machine in use. */
    public String machine() {
        return site.name;
    }

    /** The name of the directory in use. */
    public String directoryName() {
        return site.directory;
    }

    /** Every database that a step has named, on all the machines. */
    public List<StagedServer> servers() {
        return network.sites().stream()
                .flatMap(each -> each.servers.values().stream())
                .toList();
    }

    /** What has been counted on all the machines. */
    public Map<String, Long> tally() {
        Map<String, Long> sum = new TreeMap<>();
        network.sites()
                .forEach(each -> each.journal.tally().forEach((what, times) -> sum.merge(what, times, Long::sum)));
        return sum;
    }

    /** The database that a host name means. */
    public StagedServer server(String host) {
        return network.find(site, host)
                .orElseThrow(() -> Failure.mistake("there is no machine, and no directory on this one, named " + host));
    }

    /** What lies between the database in use and another. */
    public MemoryLink.Cable cableTo(String host) {
        return network.cable(server(), server(host));
    }

    /** The database of the directory in use. */
    public StagedServer server() {
        return network.server(site, site.directory);
    }

    /** Ends the database in use. Any others carry on. */
    public void kill() {
        site.kill(server());
    }

    public void cutPower(Survival survival) {
        site.cutPower(survival);
    }

    /** Opens the directory in use, and says what recovery did. */
    public List<String> start() {
        if (!server().isRunning()) {
            // An engine that has panicked may still be in a disk operation, and a crash may be set to follow that.
            server().abandon();
            noticeCrash();
        }
        return server().start();
    }

    /** Clears up after a crash that was set for some disk operation, if it has come. */
    public void noticeCrash() {
        network.sites().forEach(Computer::noticeCrash);
    }

    /** Throws if the steps have left a fault that never struck, or a failure in the background that nobody saw. */
    public void finish() {
        for (Computer each : network.sites()) {
            each.servers.values().forEach(StagedServer::requireNoUnseenFailure);
            each.mishaps.requireAllStruck();
        }
    }

    /** Notes a step, as the way to play it on another stage. */
    public void playing(Function<Stage, Optional<Failure>> step) {
        played.add(step);
    }

    /** Plays the steps so far on a new stage whose disk has been prepared, and gives the failure of the last. */
    public Optional<Failure> playAgain(Consumer<SimDisk> preparation) {
        try (Stage again = new Stage(world().setup(), overrides, true)) {
            preparation.accept(again.world().disk());
            Optional<Failure> last = Optional.empty();
            for (Function<Stage, Optional<Failure>> step : played) {
                last = step.apply(again);
            }
            return last;
        }
    }

    /** Ends every thread. */
    @Override
    public void close() {
        network.sites().forEach(Computer::halt);
        world().crew().dismiss();
    }
}
