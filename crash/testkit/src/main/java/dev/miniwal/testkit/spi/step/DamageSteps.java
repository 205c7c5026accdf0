package dev.miniwal.testkit.spi.step;

import static java.util.Objects.requireNonNull;

import dev.miniwal.engine.DataDirectory;
import dev.miniwal.storage.spi.SalvagePreview;
import dev.miniwal.testkit.internal.contract.Ledger;
import dev.miniwal.testkit.spi.stage.Damage;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.stage.StagedServer;
import dev.miniwal.testkit.spi.stage.World;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The steps that damage files at rest, and those that deal with the damage. */
public final class DamageSteps {
    private DamageSteps() {}

    static void define(Map<String, Function<Words, Step>> openings) {
        openings.put("damage byte", words -> new Flip(position(words), FileSteps.pathAfter("of", words)));
        openings.put("zero bytes", DamageSteps::readZero);
        openings.put("put bytes", DamageSteps::readPut);
        openings.put("shorten", words -> new Shorten(words.path(), positionAfter("to", words)));
        openings.put("check damage", words -> new CheckDamage());
        openings.put("salvage", words -> new Salvage());
        openings.put("check salvage", words -> new CheckSalvage());
    }

    private static Step readZero(Words words) {
        long first = position(words);
        words.expect("to");
        return new Zero(first, words.number(first, Damage.TO_THE_END), FileSteps.pathAfter("of", words));
    }

    private static Step readPut(Words words) {
        String hex =
                words.take("bytes in hex, such as 00ff", word -> word.matches("(?:\\p{XDigit}{2})++") ? word : null);
        words.expect("at");
        String position = words.take("a position", word -> word.matches("\\d{1,9}|\\$\\{\\w+}") ? word : null);
        return new Put(hex, position, FileSteps.pathAfter("of", words));
    }

    private static long position(Words words) {
        return words.number(0, Damage.TO_THE_END);
    }

    private static long positionAfter(String word, Words words) {
        words.expect(word);
        long position = position(words);
        words.expect("bytes");
        return position;
    }

    record Flip(long position, String path) implements FileSteps.OnFiles {
        @Override
        public void change(World world, Stage stage) throws IOException {
            try {
                world.disk().flipBit(world.path(path), position, 0);
            } catch (IllegalArgumentException refusal) {
                throw Failure.mistake(requireNonNull(refusal.getMessage()));
            }
            stage.noteDamage(new Damage(world.path(path), position, position + 1));
        }

        @Override
        public String toString() {
            return "damage byte " + position + " of " + path;
        }
    }

    /** It stops at the end of the file. */
    record Zero(long first, long last, String path) implements FileSteps.OnFiles {
        @Override
        public void change(World world, Stage stage) throws IOException {
            try (FileChannel file = FileChannel.open(world.path(path), StandardOpenOption.WRITE)) {
                file.write(ByteBuffer.allocate((int) Math.max(0, Math.min(last + 1, file.size()) - first)), first);
                file.force(true);
            }
            stage.noteDamage(new Damage(world.path(path), first, last + 1));
        }

        @Override
        public String toString() {
            return "zero bytes " + first + " to " + last + " of " + path;
        }
    }

    record Put(String hex, String position, String path) implements FileSteps.OnFiles {
        @Override
        public void change(World world, Stage stage) throws IOException {
            String filledIn = stage.memory().fillIn(position);
            if (!filledIn.matches("\\d{1,9}")) {
                throw Failure.mistake(position + " is " + filledIn + ", which is no position");
            }
            long first = Long.parseLong(filledIn);
            try (FileChannel file = FileChannel.open(world.path(path), StandardOpenOption.WRITE)) {
                file.write(ByteBuffer.wrap(HexFormat.of().parseHex(hex)), first);
                file.force(true);
            }
            stage.noteDamage(new Damage(world.path(path), first, first + hex.length() / 2));
        }

        @Override
        public String toString() {
            return "put bytes " + hex + " at " + position + " of " + path;
        }
    }

    record Shorten(String path, long size) implements FileSteps.OnFiles {
        @Override
        public void change(World world, Stage stage) throws IOException {
            try (FileChannel file = FileChannel.open(world.path(path), StandardOpenOption.WRITE)) {
                file.truncate(size).force(true);
            }
            stage.noteDamage(new Damage(world.path(path), size, Damage.TO_THE_END));
        }

        @Override
        public String toString() {
            return "shorten " + path + " to " + size + " bytes";
        }
    }

    /** Does what {@code miniwal salvage --yes} does, and tells the model which commits that gives up. */
    public record Salvage() implements Step {
        @Override
        public List<String> perform(Stage stage) {
            long before = stage.world().disk().operationCount();
            try {
                Optional<SalvagePreview.Report> preview = SalvagePreview.of(stage.directory(), record -> {});
                preview.ifPresent(report -> giveUp(stage, report));
                DataDirectory.at(stage.directory()).salvage(record -> {});
                return List.of(preview.map(Salvage::describe).orElse("nothing to salvage"));
            } catch (WalException failure) {
                boolean excused = stage.mishaps().struckAfter(before) && StagedServer.isOfTheDisk(failure);
                throw new Failure(
                        excused ? Failure.Kind.EXCUSED : Failure.Kind.ERROR, requireNonNull(failure.getMessage()));
            }
        }

        private static void giveUp(Stage stage, SalvagePreview.Report report) {
            stage.noteSalvage(report.quarantined());
            stage.model().returned().stream()
                    .filter(commit -> stage.journal()
                                    .receiptOf(commit)
                                    .orElseThrow()
                                    .record()
                                    .compareTo(report.loss().cutAt())
                            >= 0)
                    .forEach(stage.model()::forfeit);
        }

        private static String describe(SalvagePreview.Report report) {
            return "cut at " + report.loss().cutAt() + "; ahead of the cut: "
                    + (report.quarantined().isEmpty() ? "no table" : String.join(", ", report.quarantined()));
        }

        @Override
        public String toString() {
            return "salvage";
        }
    }

    public record CheckSalvage() implements Step {
        @Override
        public List<String> perform(Stage stage) {
            return stage.server().run(connection -> {
                Ledger.checkSalvaged(connection, stage.model(), stage.quarantined())
                        .ifPresent(violation -> {
                            throw new Failure(violation);
                        });
                return List.of("each table is whole or says that it is not; the ledger is emptied");
            });
        }

        @Override
        public String toString() {
            return "check salvage";
        }
    }
}
