package dev.miniwal.testkit.spi.scenario;

import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.testkit.spi.explain.Explanation;
import dev.miniwal.testkit.spi.stage.Journal;
import dev.miniwal.testkit.spi.stage.Recoveries;
import dev.miniwal.testkit.spi.stage.Recoveries.Start;
import dev.miniwal.wal.Lsn;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says what replay left out, and why. A contract can break in that way with no loss from the disk at all. */
final class ReplayStory {
    // The format of a table's pages fixes these.
    private static final int PAGE_SIZE = 8192;
    private static final int LSN_OFFSET = 8;

    private ReplayStory() {}

    /** Nothing if the first recovery after the commit replayed its record. */
    static List<String> ofSkipped(Journal.Receipt receipt, Recoveries recoveries) {
        long record = receipt.record().value();
        Optional<Start> next = recoveryAfter(receipt, recoveries);
        if (next.isPresent() && record >= next.get().to()) {
            return List.of("Replay never came to that record, since the log that it found ended at "
                    + new Lsn(next.get().to()) + ".");
        }
        Optional<Recoveries.Checkpoint> checkpoint = recoveries.checkpoints().stream()
                .filter(taken -> taken.redoLsn() > record
                        && next.map(start -> taken.operation() <= start.operation())
                                .orElse(true))
                .findFirst();
        if (checkpoint.isEmpty()) {
            return List.of();
        }
        long redo = checkpoint.get().redoLsn();
        return List.of(
                "Replay skipped that record, since a checkpoint had moved the redo point past it, to " + new Lsn(redo)
                        + ".",
                "  It counted after #" + checkpoint.get().operation() + ", in "
                        + Explanation.placeOf(checkpoint.get().caller()) + ".",
                redo < receipt.logEndLsn()
                        ? "  The commit was logged and had not yet returned, so the save had to wait until it was marked in the state."
                        : "  From then on, only what that checkpoint saved held the commit.");
    }

    /** A guess: the last commit that replay never came to, though the state's files were changed after it returned. */
    static List<String> ofStateAhead(Journal journal, List<Operation> trace) {
        List<String> lines = new ArrayList<>();
        journal.receipts()
                .forEach((number, receipt) -> recoveryAfter(receipt, journal.recoveries())
                        .filter(start -> receipt.record().value() >= start.to())
                        .flatMap(start -> trace.stream()
                                .filter(change ->
                                        change.number() > receipt.operation() && change.number() <= start.operation())
                                .filter(change -> change.kind() == Operation.Kind.RENAME
                                        || change.kind() == Operation.Kind.DELETE)
                                .filter(change -> change.error() == null
                                        && change.path().startsWith(start.directory() + "/base/"))
                                .reduce((earlier, later) -> later))
                        .ifPresent(change -> {
                            lines.clear();
                            lines.addAll(suspect(number, receipt, journal));
                            lines.add("  Yet the state went ahead with #" + change.number() + ", " + change.describe()
                                    + ", in " + Explanation.placeOf(change) + ".");
                        }));
        return lines;
    }

    private static List<String> suspect(int commit, Journal.Receipt receipt, Journal journal) {
        return Stream.concat(
                        Stream.of("The likely cause is commit " + commit + ", whose record was at " + receipt.record()
                                + "."),
                        ofSkipped(receipt, journal.recoveries()).stream())
                .toList();
    }

    private static Optional<Start> recoveryAfter(Journal.Receipt receipt, Recoveries recoveries) {
        return recoveries.starts().stream()
                .filter(start -> start.operation() >= receipt.operation() && start.to() > 0)
                .findFirst();
    }

    /** A guess: the last commit that was under way when a checkpoint fixed its redo point. */
    static List<String> ofOvertaken(Journal journal) {
        List<String> lines = new ArrayList<>();
        journal.receipts().forEach((number, receipt) -> {
            if (journal.recoveries().checkpoints().stream()
                    .anyMatch(taken ->
                            receipt.record().value() < taken.redoLsn() && taken.redoLsn() < receipt.logEndLsn())) {
                lines.clear();
                lines.addAll(suspect(number, receipt, journal));
            }
        });
        return lines;
    }

    /** Tells of the first page that a recovery found to be ahead of the log. */
    static List<String> ofPageAhead(Recoveries recoveries, List<Operation> trace) {
        for (Start start : recoveries.starts()) {
            long end = Math.max(start.flushedLsn(), start.to());
            for (Operation write : trace) {
                long lsn = write.number() <= start.operation() && isOfAPage(write, start) ? pageLsn(write, start) : 0;
                if (lsn > end && !isRestored(start) && isLast(write, trace, start)) {
                    return List.of(
                            "Page " + write.offset() / PAGE_SIZE + " of " + write.path() + " was on disk with LSN "
                                    + new Lsn(lsn) + ", though the log ended at " + new Lsn(end) + ".",
                            "  It was written ahead of its log by #" + write.number() + ", in "
                                    + Explanation.placeOf(write) + ".",
                            "  Replay found no record of that change, and skips any that ends at or before the page's LSN.");
                }
            }
        }
        return List.of();
    }

    /** The pages of a backup are meant to be ahead of the log in its directory. */
    private static boolean isRestored(Start start) {
        return Stream.of("backup_label", "standby.signal", "recovery.signal")
                .map(start.directory()::resolve)
                .anyMatch(Files::exists);
    }

    private static boolean isOfAPage(Operation write, Start start) {
        return write.kind() == Operation.Kind.WRITE
                && write.error() == null
                && write.offset() % PAGE_SIZE == 0
                && write.path().matches(Pattern.quote(start.directory().toString()) + "/base/\\d+");
    }

    private static boolean isLast(Operation write, List<Operation> trace, Start start) {
        return trace.stream()
                .noneMatch(later -> later.number() > write.number()
                        && later.number() <= start.operation()
                        && isOfAPage(later, start)
                        && later.path().equals(write.path())
                        && later.offset() == write.offset());
    }

    private static long pageLsn(Operation write, Start start) {
        ByteBuffer header = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        try (FileChannel file = FileChannel.open(start.directory().resolve(write.path()))) {
            file.read(header, write.offset() + LSN_OFFSET);
        } catch (IOException gone) {
            return 0;
        }
        return header.getLong(0);
    }
}
