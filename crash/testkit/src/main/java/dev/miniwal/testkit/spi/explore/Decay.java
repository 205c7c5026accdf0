package dev.miniwal.testkit.spi.explore;

import dev.miniwal.engine.ControlInfo;
import dev.miniwal.engine.DataDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Makes up damage to one file of a database that is not running. */
final class Decay {
    private static final long SEGMENT_BYTES = 1 << 20;

    private final Trial trial;
    private final Dice dice;

    Decay(Trial trial, Dice dice) {
        this.trial = trial;
        this.dice = dice;
    }

    /** Hits the log that the next recovery will read, and says whether that left the file at its size. */
    boolean strikeTheLog() {
        ControlInfo control = DataDirectory.at(fork()).control();
        long span = Math.max(
                1, trial.stage().journal().insertedLsn() - control.redo().value());
        long lsn =
                control.redo().value() + (dice.oneIn(2) ? dice.between(0, (int) span) : span - dice.upTo((int) span));
        String name = String.format(Locale.ROOT, "%08X%016X", control.timeline(), lsn / SEGMENT_BYTES);
        Path file = fork().resolve("pg_wal").resolve(name);
        return strike(Files.exists(file) ? file : file.resolveSibling(control.redoSegment()), lsn % SEGMENT_BYTES);
    }

    void strikeAnyFile() {
        try (Stream<Path> paths = Files.walk(fork())) {
            List<Path> files = paths.filter(Files::isRegularFile)
                    .filter(file -> !file.toString().contains("/salvaged/"))
                    .sorted()
                    .toList();
            // Segments are many, and have their own turn.
            List<Path> others = files.stream()
                    .filter(file -> !file.toString().contains("/pg_wal/"))
                    .toList();
            Path file = dice.pick(dice.oneIn(5) ? files : others);
            int size = (int) Files.size(file);
            if (size == 0) {
                trial.play("delete " + file);
            } else {
                strike(file, dice.oneIn(2) ? dice.between(0, size - 1) : dice.upTo(size) - 1);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean strike(Path file, long position) {
        String path = file.toString().substring(1);
        int kind = dice.between(1, 8);
        trial.play(
                switch (kind) {
                    case 1 -> "delete " + path;
                    case 2 -> "shorten " + path + " to " + position + " bytes";
                    case 3, 4 ->
                        "zero bytes " + position + " to " + (position + dice.pick(List.of(511L, 4095L, SEGMENT_BYTES)))
                                + " of " + path;
                    default -> "damage byte " + position + " of " + path;
                });
        return kind > 2;
    }

    private Path fork() {
        return trial.stage()
                .world()
                .disk()
                .fork()
                .root()
                .resolve(trial.stage().directory().toString());
    }
}
