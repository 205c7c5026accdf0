package dev.miniwal.testkit.spi.step;

import dev.miniwal.testkit.spi.stage.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Work on a connection, followed by the modelled time that the disk worked meanwhile, for whomever. The clock
 * would add the scheduler's random creep, which is as large as a sync.
 */
public record Timed(OnConnection step) implements Step {
    static Step read(Words words) {
        int start = words.offset();
        String text = words.rest("work on a connection");
        Step step;
        try {
            step = Grammar.parse(text);
        } catch (SyntaxException wrong) {
            throw wrong.movedBy(start);
        }
        if (step instanceof OnConnection work && !work.background()) {
            return new Timed(work);
        }
        throw new SyntaxException(start, "expected work on a connection, with no &, as in \"time alice> select 1\"");
    }

    @Override
    public List<String> perform(Stage stage) {
        // A start, or earlier work of the same connection, is no part of the time.
        stage.server().database();
        if (stage.server().isBusy(step.connection())) {
            stage.server().await(step.connection());
        }
        Duration before = stage.world().disk().modelledTime();
        List<String> lines = new ArrayList<>(step.perform(stage));
        double millis = stage.world().disk().modelledTime().minus(before).toNanos() / 1e6;
        lines.add(String.format(Locale.ROOT, "disk time: %.1f ms, modelled", millis));
        return lines;
    }

    @Override
    public String toString() {
        return "time " + step;
    }
}
