package dev.miniwal.cli.internal.lesson;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.wal.Lsn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Draws the log of the database in use. It reads forks of the disk, so the scenario goes just as it would unwatched.
 *
 * <pre>
 * redo              flush             write, insert
 * |#### on disk ####|== page cache ===|
 * 0/200028          0/2000D8          0/200178
 * files: [1 old] [2 current] [3-5 ready] [6 awaiting sync]
 * </pre>
 */
final class LogPicture {
    static final String LEGEND = "The picture is the end of the log, not to scale, above the numbers of its files."
            + " Lesson 1 explains insert and flush, 4 write, 5 redo, and 7 the files.";

    private static final List<String> MARKS = List.of("redo", "flush", "write", "insert");
    private static final List<String> STRETCHES =
            List.of("#### on disk ####", "== page cache ===", "... in memory ...");
    private static final String UNSYNCED_STRETCH = "?? fsync is off ?";
    private static final String COLUMN = "%-18s";

    private LogPicture() {}

    /** Nothing, unless the database is open for writing. */
    static List<String> of(Stage stage) {
        if (!stage.server().isRunning()) {
            return List.of();
        }
        Engine engine = stage.server().database().engine();
        if (engine.isInRecovery()) {
            return List.of();
        }
        List<String> lines = new ArrayList<>(strip(engine));
        lines.add("files: " + files(engine, stage.world().disk()));
        return lines;
    }

    /** Marks that are at the same position share a place. */
    private static List<String> strip(Engine engine) {
        List<Lsn> positions = List.of(redo(engine), engine.flushLsn(), engine.writeLsn(), engine.insertLsn());
        boolean syncs = engine.settings().get(EngineSettings.FSYNC);
        StringBuilder names = new StringBuilder();
        StringBuilder bar = new StringBuilder("|");
        StringBuilder numbers = new StringBuilder();
        String name = MARKS.get(0);
        for (int mark = 1; mark < MARKS.size(); mark++) {
            Lsn before = positions.get(mark - 1);
            if (positions.get(mark).compareTo(before) > 0) {
                names.append(COLUMN.formatted(name + " "));
                bar.append(mark == 1 && !syncs ? UNSYNCED_STRETCH : STRETCHES.get(mark - 1))
                        .append('|');
                numbers.append(COLUMN.formatted(before));
                name = MARKS.get(mark);
            } else {
                name += ", " + MARKS.get(mark);
            }
        }
        return List.of(names + name, bar.toString(), numbers.toString() + engine.insertLsn());
    }

    private static Lsn redo(Engine engine) {
        return engine.control().redo();
    }

    /** Neighbours in the same state share a box. */
    private static String files(Engine engine, SimDisk disk) {
        String directory = engine.segments().directory().toString();
        SimDisk afterCut = disk.fork();
        afterCut.cutPower(Survival.NOTHING);
        List<String> names = segmentsIn(disk.fork().root().resolve(directory));
        List<String> durable = segmentsIn(afterCut.root().resolve(directory));
        List<String> states = names.stream()
                .map(name -> stateOf(name, engine, durable.contains(name)))
                .toList();
        List<String> boxes = new ArrayList<>();
        int first = 0;
        for (int last = 0; last < names.size(); last++) {
            if (last + 1 == names.size() || !states.get(last + 1).equals(states.get(last))) {
                String end = last == first ? "" : "-" + number(names.get(last));
                boxes.add("[" + number(names.get(first)) + end + " " + states.get(last) + "]");
                first = last + 1;
            }
        }
        return String.join(" ", boxes);
    }

    private static String stateOf(String name, Engine engine, boolean durable) {
        int fromCurrent = name.compareTo(engine.segments().nameOf(engine.insertLsn()));
        if (!durable) {
            return fromCurrent > 0 ? "awaiting sync" : "in use, name not synced";
        } else if (fromCurrent >= 0) {
            return fromCurrent == 0 ? "current" : "ready";
        }
        return name.compareTo(engine.segments().nameOf(redo(engine))) >= 0 ? "needed" : "old";
    }

    /** A name without its timeline and its leading zeros. */
    private static String number(String name) {
        return name.replaceFirst("^.{8}0*", "");
    }

    private static List<String> segmentsIn(Path directory) {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> name.matches("[0-9A-F]{24}"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
