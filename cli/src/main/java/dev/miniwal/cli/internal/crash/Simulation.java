package dev.miniwal.cli.internal.crash;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.SetOption;
import dev.miniwal.testkit.spi.stage.StagedServer;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.slf4j.simple.SimpleLogger;

/** What the commands that run on a simulated disk have in common. */
public final class Simulation {
    private Simulation() {}

    /** Panics and recoveries are the point here, and the engine's log of them would drown the result. */
    public static void silenceTheEngine() {
        System.setProperty(SimpleLogger.DEFAULT_LOG_LEVEL_KEY, "off");
    }

    static Map<String, String> settings(SetOption option) {
        Map<String, String> settings = new LinkedHashMap<>();
        option.values().forEach((name, value) -> {
            if (StagedServer.isCommand(name)) {
                throw new Refusal("a simulation cannot run a command, so " + name + " cannot be set");
            }
            settings.put(name.toLowerCase(Locale.ROOT), value);
        });
        return settings;
    }
}
