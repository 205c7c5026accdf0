package dev.miniwal.testkit.spi.step;

import static java.util.Objects.requireNonNull;

import dev.miniwal.storage.spi.StorageCheck;
import dev.miniwal.testkit.internal.contract.Commit;
import dev.miniwal.testkit.internal.contract.Violation;
import dev.miniwal.testkit.spi.stage.Damage;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Journal;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * Verifies, recovers and reads a directory that has been damaged. The damaged file must be refused by name, or else
 * nothing may be lost but the tail of the log that no witness speaks for. And {@code verify} must have foretold which.
 */
public record CheckDamage() implements Step {
    private static final int COMMIT_RECORD_BYTES = 72;

    @Override
    public List<String> perform(Stage stage) {
        Damage damage = stage.latestDamage().orElseThrow(() -> Failure.mistake("no file has been damaged"));
        if (stage.server().isRunning()) {
            throw Failure.mistake("the database is running; damage is checked by a recovery");
        }
        String name = String.valueOf(damage.file().getFileName());
        Verdict verdict = verify(stage);
        Map<String, Integer> before = verdict == Verdict.LOG_DAMAGED ? fingerprint(stage) : Map.of();
        forfeitTheTail(stage, damage, name);
        try {
            stage.start();
            require(verdict != Verdict.LOG_DAMAGED, "verify refuses the log, and recovery accepts it");
            return new LedgerSteps.Check().perform(stage);
        } catch (Failure refusal) {
            String message = requireNonNull(refusal.getMessage());
            if (refusal.kind() == Failure.Kind.BROKEN || !message.contains(name)) {
                throw refusal;
            }
            // Settings are the user's own text, and no concern of verify's.
            require(
                    verdict != Verdict.SOUND || name.endsWith(".conf"),
                    "verify finds nothing wrong, and yet: " + message);
            require(
                    before.isEmpty() || before.equals(fingerprint(stage)),
                    "the log was refused, and files have changed");
            return List.of("refused by name");
        }
    }

    private enum Verdict {
        SOUND,
        LOG_DAMAGED,
        OTHER_DAMAGE
    }

    private static Verdict verify(Stage stage) {
        try {
            return StorageCheck.run(forkOf(stage), record -> {}).damage().isEmpty()
                    ? Verdict.SOUND
                    : Verdict.OTHER_DAMAGE;
        } catch (DamagedLogException refusal) {
            return Verdict.LOG_DAMAGED;
        } catch (WalException refusal) {
            return Verdict.OTHER_DAMAGE;
        }
    }

    /** A commit may be lost unnoticed only if no transaction lies wholly past the damage that began after it returned. */
    private static void forfeitTheTail(Stage stage, Damage damage, String name) {
        if (!name.matches("\\p{XDigit}{24}")) {
            return;
        }
        long segmentBytes = (long) stage.world().setup().segmentMegabytes() << 20;
        long startLsn = (Long.parseLong(name, 8, 16, 16) << 32) + Long.parseLong(name, 16, 24, 16) * segmentBytes;
        long endLsn = startLsn + Math.min(damage.to(), segmentBytes);
        Function<Commit, Journal.Receipt> receipt =
                commit -> stage.journal().receiptOf(commit).orElseThrow();
        List<Commit> returned = stage.model().returned();
        List<Commit> witnesses = returned.stream()
                .filter(commit ->
                        commit.isAcknowledged() && receipt.apply(commit).fromLsn() >= endLsn)
                .toList();
        returned.stream()
                .filter(commit ->
                        receipt.apply(commit).record().value() + COMMIT_RECORD_BYTES > startLsn + damage.from())
                .filter(commit ->
                        commit.isAcknowledged() && witnesses.stream().noneMatch(commit::wasAcknowledgedBefore))
                .toList()
                .forEach(stage.model()::forfeit);
    }

    private static Map<String, Integer> fingerprint(Stage stage) {
        try (Stream<Path> paths = Files.walk(forkOf(stage))) {
            Map<String, Integer> files = new HashMap<>();
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                CRC32C checksum = new CRC32C();
                checksum.update(Files.readAllBytes(file));
                files.put(file.toString(), (int) checksum.getValue());
            }
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path forkOf(Stage stage) {
        return stage.world().disk().fork().root().resolve(stage.directory().toString());
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Failure(new Violation(Violation.Kind.DAMAGE, null, otherwise));
        }
    }

    @Override
    public String toString() {
        return "check damage";
    }
}
