package dev.miniwal.engine.internal.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.engine.internal.settings.SettingsLoader;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.wal.host.Scheduler;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;

/** The settings in force. A reload replaces them as a whole. */
public final class LiveSettings implements Supplier<Settings> {
    private final SettingsLoader loader;
    private final Mutex filesLock;
    private volatile Settings current;

    public LiveSettings(SettingsLoader loader, Scheduler scheduler) {
        this.loader = loader;
        this.filesLock = new Mutex(scheduler);
        this.current = loader.load();
    }

    @Override
    public Settings get() {
        return current;
    }

    public void reload() {
        filesLock.lock();
        try {
            current = loader.reload(current);
        } finally {
            filesLock.unlock();
        }
    }

    /** Replaces {@code miniwal.auto.conf} with the text that the loader makes of it. */
    public void rewrite(Disk disk, Path autoConf, Function<SettingsLoader, String> newText) {
        filesLock.lock();
        try {
            disk.replace(autoConf, newText.apply(loader).getBytes(UTF_8));
        } finally {
            filesLock.unlock();
        }
    }
}
