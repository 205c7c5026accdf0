package dev.miniwal.cli.internal;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The {@code --set} option of every command that starts an engine. */
public final class SetOption {
    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "Override a setting. May be repeated.")
    Map<String, String> values = new LinkedHashMap<>();

    public Map<String, String> values() {
        return values;
    }
}
