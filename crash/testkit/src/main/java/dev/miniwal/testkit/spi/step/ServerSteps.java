package dev.miniwal.testkit.spi.step;

import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.stage.StagedServer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** The steps that choose, set up, start and stop a database. */
public final class ServerSteps {
    private ServerSteps() {}

    static void define(Map<String, Function<Words, Step>> openings) {
        openings.put("use", ServerSteps::readUse);
        openings.put("set", ServerSteps::readAssignment);
        openings.put("reset", words -> new Reset(readSetting(words)));
        openings.put("start", words -> new Start(false));
        openings.put("recover", words -> new Start(true));
        openings.put("stop", words -> new Stop());
    }

    private static Step readUse(Words words) {
        String name = words.name("the name of a data directory");
        return name.equals("machine") && !words.atEnd()
                ? new StandbySteps.UseMachine(words.name("the name of a machine"))
                : new Use(name);
    }

    private static String readSetting(Words words) {
        if (StagedServer.isCommand(words.peek())) {
            throw new SyntaxException(words.offset(), "a scenario cannot run a command; use archive_directory");
        }
        return words.name("the name of a setting").toLowerCase(Locale.ROOT);
    }

    private static Step readAssignment(Words words) {
        String name = readSetting(words);
        words.expect("=");
        String value = words.rest("a value");
        return new Assign(name, value.matches("'.*'") ? value.substring(1, value.length() - 1) : value);
    }

    public record Use(String directory) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            stage.use(directory);
        }

        @Override
        public String toString() {
            return "use " + directory;
        }
    }

    public record Assign(String name, String value) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            stage.server().settings().put(name, stage.memory().fillIn(value));
        }

        @Override
        public String toString() {
            return "set " + name + " = " + (value.matches("[\\w./-]+") ? value : "'" + value + "'");
        }
    }

    record Reset(String name) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            if (stage.server().settings().remove(name) == null) {
                throw Failure.mistake(name + " was not set");
            }
        }

        @Override
        public String toString() {
            return "reset " + name;
        }
    }

    /** The two words do the same, since a database finds out for itself whether it has crashed. */
    public record Start(boolean afterCrash) implements Step {
        @Override
        public List<String> perform(Stage stage) {
            return stage.start();
        }

        @Override
        public String toString() {
            return afterCrash ? "recover" : "start";
        }
    }

    public record Stop() implements Step.Silent {
        @Override
        public void run(Stage stage) {
            stage.server().stop();
        }

        @Override
        public String toString() {
            return "stop";
        }
    }
}
