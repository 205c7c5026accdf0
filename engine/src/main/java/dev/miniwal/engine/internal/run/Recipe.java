package dev.miniwal.engine.internal.run;

import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.internal.format.LogLayout;
import java.util.List;
import java.util.Map;

/**
 * All that the user said about an engine.
 *
 * @param layout for a directory that has yet to be made
 */
public record Recipe(
        DataFiles files,
        Environment environment,
        LogLayout layout,
        List<Setting<?>> declared,
        Map<String, String> overrides,
        List<WalListener> listeners,
        DurableState state) {}
