package dev.miniwal.testkit.spi.step;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.engine.settings.Unit;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.host.InjectionPoints;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** The steps that hold threads and let them run. Nothing else moves while no step waits. */
public final class WaitSteps {
    private WaitSteps() {}

    static void define(Map<String, Function<Words, Step>> openings) {
        openings.put("hold at", words -> new Hold(readPoint(words)));
        openings.put("release", words -> new Release(readPoint(words)));
        openings.put("wait until held at", words -> new UntilHeld(readPoint(words)));
        openings.put("wait until", words -> new UntilTrue(words.rest("\"held at\", or a query")));
        openings.put("wait for", words -> new ForConnection(words.name("the name of a connection")));
        openings.put("wait", words -> new Sleep(words.time()));
    }

    private static InjectionPoint readPoint(Words words) {
        return words.oneOf(List.of(InjectionPoint.values()), InjectionPoint::toString);
    }

    private static void atPoints(Stage stage, Consumer<InjectionPoints> change) {
        InjectionPoints points = stage.server().database().engine().injectionPoints();
        try {
            change.accept(points);
        } catch (IllegalStateException refusal) {
            throw Failure.mistake(requireNonNull(refusal.getMessage()));
        }
    }

    public record Hold(InjectionPoint point) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            atPoints(stage, points -> points.attach(point, InjectionPoint.Action.WAIT));
        }

        @Override
        public String toString() {
            return "hold at " + point;
        }
    }

    public record Release(InjectionPoint point) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            atPoints(stage, points -> points.detach(point));
        }

        @Override
        public String toString() {
            return "release " + point;
        }
    }

    public record UntilHeld(InjectionPoint point) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            InjectionPoints points = stage.server().database().engine().injectionPoints();
            if (!stage.world().await(() -> points.waiting(point) > 0)) {
                throw stage.server().stuck("a thread to be held at " + point);
            }
        }

        @Override
        public String toString() {
            return "wait until held at " + point;
        }
    }

    public record UntilTrue(String query) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            String sql = stage.memory().fillIn(query);
            Function<Connection, List<String>> ask = connection -> connection.query(sql).stream()
                    .limit(1)
                    .map(row -> String.valueOf(row.getBoolean(0)))
                    .toList();
            if (!stage.world().await(() -> stage.server().run(ask).contains("true"))) {
                throw stage.server().stuck("this to be true: " + sql);
            }
        }

        @Override
        public String toString() {
            return "wait until " + query;
        }
    }

    record ForConnection(String connection) implements Step {
        @Override
        public List<String> perform(Stage stage) {
            return stage.server().await(connection);
        }

        @Override
        public String toString() {
            return "wait for " + connection;
        }
    }

    public record Sleep(Duration time) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            stage.world().scheduler().sleep(time.toNanos());
        }

        @Override
        public String toString() {
            return "wait " + (time.isZero() ? "0ms" : Unit.MICROSECONDS.format(time.toNanos() / 1000));
        }
    }
}
