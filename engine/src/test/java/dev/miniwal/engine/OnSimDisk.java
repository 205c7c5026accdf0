package dev.miniwal.engine;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Operation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A ledger on a simulated disk under the seeded scheduler, so that tests can hold threads and let time pass. */
@Timeout(120)
abstract class OnSimDisk {
    SimDisk disk = SimDisk.create(1);
    Ledger ledger;

    Engine open(String... settings) {
        ledger = new Ledger(disk.root(), "wal_preallocate=off")
                .set(settings)
                .seeded(1)
                .open();
        return ledger.engine;
    }

    @AfterEach
    void abandon() {
        if (ledger != null) {
            ledger.abandon();
        }
    }

    /** The files of pg_wal, with segments by their number. */
    List<String> files() {
        try (Stream<Path> files = Files.list(disk.root().resolve("pg_wal"))) {
            return files.filter(Files::isRegularFile)
                    .map(file -> file.getFileName().toString())
                    .sorted()
                    .map(OnSimDisk::shorten)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What changed on disk during some work, a line for each call. A run of writes to one file is one line. */
    String changesDuring(Runnable work) {
        disk.startTrace();
        work.run();
        List<String> lines = new ArrayList<>();
        Operation run = null;
        for (Operation call :
                disk.trace().stream().filter(each -> each.kind().isChange()).toList()) {
            if (run != null
                    && call.kind() == Operation.Kind.WRITE
                    && call.path().equals(run.path())
                    && call.offset() == run.offset() + run.length()) {
                call = new Operation(
                        0, call.kind(), call.path(), null, run.offset(), run.length() + call.length(), null, null);
                lines.remove(lines.size() - 1);
            }
            run = call.kind() == Operation.Kind.WRITE ? call : null;
            lines.add(shorten(call.describe()) + "\n");
        }
        return String.join("", lines);
    }

    static String shorten(String text) {
        return text.replaceAll("000000010{8}0*(\\p{XDigit}+)", "$1");
    }
}
