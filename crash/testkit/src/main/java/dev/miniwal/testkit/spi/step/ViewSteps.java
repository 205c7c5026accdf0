package dev.miniwal.testkit.spi.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.testkit.spi.explain.Cut;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The steps that only look. They read a fork of the disk, so they disturb no count of operations and meet no fault. */
public final class ViewSteps {
    private static final long SETTINGS_FILE_BYTES = 5203;

    private ViewSteps() {}

    static void define(Map<String, Function<Words, Step>> openings) {
        openings.put("list", words -> new Listing(words.path(), words.accept("as synced")));
        openings.put("show file", words -> new Text(words.path()));
        openings.put("begin trace", words -> new BeginTrace());
        openings.put("show trace", words -> new Trace(words.accept("of") ? words.pattern() : "**"));
        openings.put("show losses", words -> new Losses());
        openings.put("show log", words -> new Events(words.accept("with") ? words.quoted() : ""));
        openings.put("show page", ShowPage::read);
        openings.put("show space", words -> new Space());
        openings.put("remember", words -> new Remember(words.name("the name of a column")));
    }

    private static List<String> orNothing(List<String> lines) {
        return lines.isEmpty() ? List.of("(nothing)") : lines;
    }

    record Listing(String path, boolean asSynced) implements Step {
        @Override
        public List<String> perform(Stage stage) {
            SimDisk fork = stage.world().disk().fork();
            if (asSynced) {
                fork.cutPower(Survival.NOTHING);
            }
            try {
                return orNothing(
                        FileSteps.entriesOf(fork.root().resolve(stage.memory().fillIn(path))).stream()
                                .map(entry -> entry.getFileName() + (Files.isDirectory(entry) ? "/" : ""))
                                .toList());
            } catch (IOException e) {
                throw FileSteps.failure(e, false);
            }
        }

        @Override
        public String toString() {
            return "list " + path + (asSynced ? " as synced" : "");
        }
    }

    record Text(String path) implements Step {
        @Override
        public List<String> perform(Stage stage) {
            try {
                byte[] bytes = Files.readAllBytes(stage.world()
                        .disk()
                        .fork()
                        .root()
                        .resolve(stage.memory().fillIn(path)));
                String text = new String(bytes, UTF_8);
                if (text.contains("\0")) {
                    throw Failure.mistake(path + " is not text");
                }
                return orNothing(text.lines().toList());
            } catch (IOException e) {
                throw FileSteps.failure(e, false);
            }
        }

        @Override
        public String toString() {
            return "show file " + path;
        }
    }

    record BeginTrace() implements Step.Silent {
        @Override
        public void run(Stage stage) {
            stage.journal().takeTrace();
        }

        @Override
        public String toString() {
            return "begin trace";
        }
    }

    /** Scenarios of version 1 expect whole traces from before there was a witness file, so it shows only by name. */
    record Trace(String pattern) implements Step {
        @Override
        public List<String> perform(Stage stage) {
            List<Operation> calls = new ArrayList<>();
            stage.journal().takeTrace().stream()
                    .filter(Moment.onPath(pattern).and(call -> call.kind().isChange()))
                    .filter(call -> pattern.contains("witness") || !call.path().endsWith("/miniwal.witness"))
                    .forEach(call -> append(calls, call));
            return orNothing(calls.stream().map(Operation::describe).toList());
        }

        /** A write that carries on from the one before joins it. */
        private static void append(List<Operation> calls, Operation call) {
            Operation last = calls.isEmpty() ? call : calls.get(calls.size() - 1);
            if (!calls.isEmpty()
                    && Stream.of(last, call)
                            .allMatch(each -> each.kind() == Operation.Kind.WRITE && each.error() == null)
                    && last.path().equals(call.path())
                    && last.offset() + last.length() == call.offset()) {
                long length = last.length() + call.length();
                calls.set(
                        calls.size() - 1,
                        new Operation(
                                last.number(), last.kind(), last.path(), null, last.offset(), length, null, null));
            } else {
                calls.add(call);
            }
        }

        @Override
        public String toString() {
            return "show trace" + (pattern.equals("**") ? "" : " of " + pattern);
        }
    }

    record Losses() implements Step {
        @Override
        public List<String> perform(Stage stage) {
            List<Cut> cuts = stage.journal().cuts();
            if (cuts.isEmpty()) {
                throw Failure.mistake("the power has not been cut");
            }
            return orNothing(cuts.get(cuts.size() - 1).losses().stream()
                    .map(loss -> Words.lowerCase(loss.kind()).replace('_', ' ') + ": "
                            + loss.operation().describe())
                    .toList());
        }

        @Override
        public String toString() {
            return "show losses";
        }
    }

    record Events(String wanted) implements Step {
        @Override
        public List<String> perform(Stage stage) {
            return orNothing(stage.server().takeLog().stream()
                    .filter(line -> line.contains(wanted))
                    .toList());
        }

        @Override
        public String toString() {
            return "show log" + (wanted.isEmpty() ? "" : " with " + Words.quote(wanted));
        }
    }

    record Space() implements Step {
        @Override
        public List<String> perform(Stage stage) {
            return List.of(shownBytes(stage) / 1024 + " kB in use");
        }

        @Override
        public String toString() {
            return "show space";
        }
    }

    public record Remember(String column) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            stage.memory().remember(column);
        }

        @Override
        public String toString() {
            return "remember " + column;
        }
    }

    /** A settings file counts at its size in the first release, so that a new setting changes no story's figures. */
    private static long shownBytes(Stage stage) {
        try (Stream<Path> files = Files.find(
                stage.world().disk().fork().root(), 2, (file, attributes) -> file.endsWith("miniwal.conf"))) {
            long bytes = FaultSteps.usedBytes(stage);
            for (Path file : files.toList()) {
                bytes += SETTINGS_FILE_BYTES - Files.size(file);
            }
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
