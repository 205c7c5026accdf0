package dev.miniwal.simdisk.internal.machine;

import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;

/** Open options, checked and completed by the JDK's rules. */
public final class OpenMode {
    private final Set<StandardOpenOption> options = EnumSet.noneOf(StandardOpenOption.class);

    public OpenMode(Set<? extends OpenOption> given) {
        for (OpenOption option : given) {
            if (Objects.requireNonNull(option) instanceof StandardOpenOption standard) {
                options.add(standard);
            } else if (!LinkOption.NOFOLLOW_LINKS.equals(option)) {
                throw new UnsupportedOperationException("simdisk does not support the open option " + option);
            }
        }
        if (has(StandardOpenOption.APPEND)) {
            if (has(StandardOpenOption.READ) || has(StandardOpenOption.TRUNCATE_EXISTING)) {
                throw new IllegalArgumentException("APPEND goes with neither READ nor TRUNCATE_EXISTING");
            }
            options.add(StandardOpenOption.WRITE);
        }
        if (!has(StandardOpenOption.WRITE)) {
            options.retainAll(Set.of(StandardOpenOption.DELETE_ON_CLOSE));
            options.add(StandardOpenOption.READ);
        }
    }

    public boolean has(StandardOpenOption option) {
        return options.contains(option);
    }

    boolean creates() {
        return has(StandardOpenOption.CREATE) || has(StandardOpenOption.CREATE_NEW);
    }
}
