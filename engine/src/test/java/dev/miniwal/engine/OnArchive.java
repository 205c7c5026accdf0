package dev.miniwal.engine;

import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.host.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A ledger that archives into {@code /archive}, and the steps that backups and recoveries are made of. */
abstract class OnArchive extends OnSimDisk {
    static final String[] ARCHIVING = {
        "archive_mode=on", "archive_directory=/archive", "wal_preallocate=off", "min_wal_size=2MB"
    };

    private final List<Ledger> others = new ArrayList<>();

    Engine openPrimary(String... settings) {
        ledger = new Ledger(path("primary"), ARCHIVING).set(settings).seeded(1).open();
        return ledger.engine;
    }

    @AfterEach
    void abandonOthers() {
        others.forEach(Ledger::abandon);
        others.clear();
    }

    Path path(String name) {
        return disk.root().resolve(name);
    }

    List<String> list(String directory) {
        return new Host(Environment.system())
                .disk().list(path(directory)).stream()
                        .map(name -> name.replaceAll("^0{7}(\\d)0{8}0*(\\p{XDigit}+)", "$1/$2"))
                        .toList();
    }

    /** Finishes the segment, and lets the archiver catch up. */
    void archive(Ledger source) {
        source.engine.segments().switchNow();
        source.idle(Duration.ofSeconds(1));
    }

    /** Copies a directory as cp would, with work going on between one file and the next. */
    void copy(String from, String to, Runnable meanwhile) throws IOException {
        try (Stream<Path> files = Files.walk(path(from))) {
            for (Path file : files.sorted().toList()) {
                if (Files.exists(file)) {
                    Files.copy(
                            file, path(to).resolve(path(from).relativize(file).toString()));
                }
                meanwhile.run();
            }
        }
    }

    void backUp() throws IOException {
        ledger.engine.backups().start("test");
        copy("primary", "backup", () -> {});
        ledger.engine.backups().stop(true, () -> false);
    }

    /** A copy of the backup with a signal file in it, ready to be opened. */
    Ledger restore(String name, String signal, String... settings) throws IOException {
        copy("backup", name, () -> {});
        Files.createFile(path(name).resolve(signal + ".signal"));
        Ledger restored = new Ledger(path(name), ARCHIVING)
                .set("recovery_target_action=promote")
                .set(settings);
        restored.environment = ledger.environment;
        restored.numberFrom(100L * (others.size() + 1));
        others.add(restored);
        return restored;
    }
}
