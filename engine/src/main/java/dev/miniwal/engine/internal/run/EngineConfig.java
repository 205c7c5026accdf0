package dev.miniwal.engine.internal.run;

import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.engine.spi.standby.HotState;
import dev.miniwal.engine.spi.standby.Replicator;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.spi.format.LogLayout;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * All that the user said about an engine.
 *
 * @param layout for a directory that has yet to be made
 */
public record EngineConfig(
        DataFiles files,
        Environment environment,
        LogLayout layout,
        List<Setting<?>> declared,
        Map<String, String> overrides,
        List<WalListener> listeners,
        Function<Host, EngineState> state,
        Replicator replicator,
        HotState hotState) {}
