package dev.miniwal.testkit.spi.step;

import static java.util.Objects.requireNonNull;

import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.wal.WalException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a step printed, and its failure if it had one. */
public record Outcome(List<String> lines, @Nullable Failure failure) {
    /** Performs a step, and clears up after any crash that it ran into. */
    public static Outcome of(Step step, Stage stage) {
        stage.playing(again -> Optional.ofNullable(of(step, again).failure));
        try {
            return new Outcome(step.perform(stage), null);
        } catch (Failure failure) {
            return of(failure);
        } catch (WalException refusal) {
            // The step itself asked the engine for what it cannot do now, as a standby cannot name its segments.
            Failure mistake = Failure.mistake(requireNonNull(refusal.getMessage()));
            return new Outcome(mistake.lines(), mistake);
        } finally {
            stage.noticeCrash();
        }
    }

    public static Outcome of(Failure failure) {
        return new Outcome(failure.lines().stream().map(DiskErrors::shorten).toList(), failure);
    }

    /** The failure, unless one of the scenario's own faults explains it. */
    public Optional<Failure> surprise() {
        return Optional.ofNullable(failure).filter(found -> found.kind() != Failure.Kind.EXCUSED);
    }
}
