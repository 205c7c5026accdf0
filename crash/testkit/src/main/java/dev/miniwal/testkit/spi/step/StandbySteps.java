package dev.miniwal.testkit.spi.step;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.Unit;
import dev.miniwal.engine.spi.standby.ReplayControl;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.testkit.internal.contract.Ledger;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.stage.StagedServer;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.format.LogLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/** The steps for several machines: making a standby, troubling its link, and checking what it shows. */
public final class StandbySteps {
    private static final String HOST = "the name of a machine or a directory";

    /** Long enough for a stream to time out and begin again. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private StandbySteps() {}

    static void define(Map<String, Function<Words, Step>> openings) {
        openings.put("clone", words -> new Clone(words.name(HOST)));
        openings.put("cut link to", words -> new SetLink(words.name(HOST), true, Duration.ZERO));
        openings.put("heal link to", words -> new SetLink(words.name(HOST), false, Duration.ZERO));
        openings.put("delay link to", StandbySteps::readDelay);
        openings.put("catch up with", words -> new CatchUp(words.name(HOST)));
        openings.put("check standby", words -> new Check(words.name(HOST)));
    }

    private static Step readDelay(Words words) {
        String host = words.name(HOST);
        words.expect("by");
        return new SetLink(host, false, words.time());
    }

    /** Says whether the standby has, in time, replayed all that the other had flushed or replayed when this began. */
    private static boolean catchesUp(Stage stage, StagedServer standby, StagedServer upstream) {
        Engine source = upstream.database().engine();
        Lsn goal = source.isInRecovery() ? source.replayLsn().orElseThrow() : source.flushLsn();
        Engine follower = standby.database().engine();
        if (!follower.isInRecovery()) {
            throw Failure.mistake(standby.host() + " is no standby");
        }
        String saidBefore = standby.lastWords();
        BooleanSupplier hasGivenUp = () -> standby.lastWords().matches(".*(diverged|already been removed).*")
                && !standby.lastWords().equals(saidBefore);
        ReplayControl replay = standby.database().replication().replay().orElseThrow();
        BooleanSupplier hasReplayed = () -> follower.replayLsn().orElseThrow().compareTo(goal) >= 0;
        // A flush that ends with a page may end inside a record, which replay cannot pass.
        BooleanSupplier isThere = () -> hasReplayed.getAsBoolean()
                || (goal.value() == LogLayout.pageStart(goal.value())
                        && replay.receivedLsn().filter(goal::equals).isPresent());
        stage.world()
                .await(() -> isThere.getAsBoolean() || !follower.isRunning() || hasGivenUp.getAsBoolean(), PATIENCE);
        return isThere.getAsBoolean()
                && (stage.world().await(hasReplayed, Duration.ofSeconds(1)) || follower.isRunning());
    }

    private static void requireFollowing(Stage stage, StagedServer standby, StagedServer primary) {
        if (!catchesUp(stage, standby, primary)) {
            throw new Failure(
                    standby.hasMetAFault() ? Failure.Kind.MISTAKE : Failure.Kind.BROKEN,
                    "the standby " + standby.host() + " cannot follow its primary" + lastWords(standby));
        }
    }

    private static String lastWords(StagedServer standby) {
        return standby.takeLog().stream()
                .filter(line -> !line.startsWith("LOG"))
                .reduce((earlier, later) -> later)
                .map(line -> "; it says:\n" + line)
                .orElse("");
    }

    record UseMachine(String name) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            stage.useMachine(name);
        }

        @Override
        public String toString() {
            return "use machine " + name;
        }
    }

    /** Makes the directory in use a standby of another database, as {@code pg_basebackup -R} would. */
    record Clone(String host) implements Step {
        @Override
        public List<String> perform(Stage stage) {
            StagedServer source = stage.server(host);
            StagedServer standby = stage.server();
            Path directory = stage.directory();
            SimDisk disk = stage.world().disk();
            standby.settings().putIfAbsent("hot_standby", "on");
            return source.run(connection -> {
                disk.admitCurrentThread();
                try {
                    source.database().replication().makeStandby(directory);
                    Files.writeString(
                            directory.resolve("postgresql.auto.conf"),
                            "primary_conninfo = 'host=" + host + " application_name=" + standby.host() + "'\n");
                    try (Stream<Path> made = Files.walk(directory)) {
                        for (Path path : made.sorted().toList()) {
                            FileSteps.sync(path);
                        }
                    }
                    FileSteps.sync(directory.getParent());
                    return List.of();
                } catch (IOException e) {
                    throw FileSteps.failure(e, false);
                }
            });
        }

        @Override
        public String toString() {
            return "clone " + host;
        }
    }

    record SetLink(String host, boolean cut, Duration delay) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            stage.cableTo(host).set(cut, delay);
        }

        @Override
        public String toString() {
            return delay.isZero()
                    ? (cut ? "cut" : "heal") + " link to " + host
                    : "delay link to " + host + " by " + Unit.MICROSECONDS.format(delay.toNanos() / 1000);
        }
    }

    record CatchUp(String host) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            if (!catchesUp(stage, stage.server(), stage.server(host))) {
                throw new Failure(
                        Failure.Kind.STUCK, "the standby does not catch up with " + host + lastWords(stage.server()));
            }
        }

        @Override
        public String toString() {
            return "catch up with " + host;
        }
    }

    /** For a primary: its standby must catch up, and then show the same ledger. */
    public record Check(String host) implements Step {
        @Override
        public List<String> perform(Stage stage) {
            StagedServer primary = stage.server();
            StagedServer standby = stage.server(host);
            // A commit may be waiting for it.
            requireFollowing(stage, standby, primary);
            primary.requireIdle();
            primary.run(connection -> {
                Engine engine = primary.database().engine();
                engine.flush(engine.insertLsn());
                return List.of();
            });
            requireFollowing(stage, standby, primary);
            standby.requireIdle();
            return standby.run(connection -> {
                Ledger.check(connection, stage.model()).ifPresent(violation -> {
                    throw new Failure(violation);
                });
                return List.of("the standby agrees");
            });
        }

        @Override
        public String toString() {
            return "check standby " + host;
        }
    }

    /** Reads the ledger slowly, in one snapshot, which must show a prefix of the commits and each of them whole. */
    record Audit() implements Work {
        @Override
        public List<String> perform(Stage stage, Engine engine, Connection connection) {
            try {
                Ledger.audit(connection, stage.model()).ifPresent(violation -> {
                    throw new Failure(violation);
                });
                return List.of("the ledger adds up");
            } catch (SqlException e) {
                if (!e.sqlState().matches("40001|57P03")) {
                    throw e;
                }
                stage.journal().count("query turned away by a standby", 1);
                return List.of(requireNonNull(e.getMessage()));
            }
        }

        @Override
        public String toString() {
            return "audits the ledger";
        }
    }
}
