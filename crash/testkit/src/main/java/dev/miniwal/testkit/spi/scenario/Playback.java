package dev.miniwal.testkit.spi.scenario;

import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.step.Outcome;
import dev.miniwal.testkit.spi.step.SetupSteps;
import java.util.Iterator;
import java.util.Map;

/**
 * Plays a scenario one step at a time. Between steps everything stands still, and the {@link #stage} can be looked at.
 * Only the thread that made it may use it.
 */
public final class Playback implements Iterator<Verdict>, AutoCloseable {
    private final Stage stage;
    private final Iterator<Entry> entries;

    /** The overrides are settings that win over the scenario's own. */
    public Playback(ScenarioFile scenario, Map<String, String> overrides) {
        this.stage = new Stage(SetupSteps.setupOf(scenario.steps()), overrides, true);
        this.entries = scenario.entries().iterator();
    }

    /** The disk, the databases, and the journal, which takes listeners. */
    public Stage stage() {
        return stage;
    }

    @Override
    public boolean hasNext() {
        return entries.hasNext();
    }

    @Override
    public Verdict next() {
        Entry entry = entries.next();
        return new Verdict(entry, Outcome.of(entry.step(), stage));
    }

    @Override
    public void close() {
        stage.close();
    }
}
