package dev.miniwal.simdisk.internal.nio;

import java.net.URI;
import java.nio.file.FileSystemNotFoundException;
import java.util.Map;
import java.util.WeakHashMap;

/** Gives each disk a host name for its URIs, the first time that it needs one. It keeps no disk alive. */
final class Hosts {
    private static final Map<SimFileSystem, String> NAMES = new WeakHashMap<>();
    private static long named;

    private Hosts() {}

    static synchronized String nameOf(SimFileSystem disk) {
        return NAMES.computeIfAbsent(disk, key -> "disk" + ++named);
    }

    static synchronized SimFileSystem find(URI uri) {
        return NAMES.entrySet().stream()
                .filter(entry -> entry.getValue().equals(uri.getAuthority()))
                .map(Map.Entry::getKey)
                .findAny()
                .orElseThrow(
                        () -> new FileSystemNotFoundException(uri + " is on no simulated disk that is still in use"));
    }
}
