package dev.miniwal.simdisk.internal.nio;

import dev.miniwal.simdisk.internal.machine.PathCalls;
import dev.miniwal.simdisk.internal.machine.Stat;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One file's attributes: the basic ones, and {@code space:reserved}, which stands for {@code fallocate}. */
record Attributes(PathCalls calls, Path path) implements BasicFileAttributeView {
    private static final Map<String, Map<String, Function<Stat, Object>>> READERS = Map.of(
            "basic",
            Map.of(
                    "size", Stat::size,
                    "fileKey", Stat::fileKey,
                    "creationTime", Stat::creationTime,
                    "lastModifiedTime", Stat::lastModifiedTime,
                    "lastAccessTime", Stat::lastAccessTime,
                    "isDirectory", Stat::isDirectory,
                    "isRegularFile", Stat::isRegularFile,
                    "isSymbolicLink", Stat::isSymbolicLink,
                    "isOther", Stat::isOther),
            "space",
            Map.of("reserved", Stat::allocated));

    static final Set<String> VIEWS = Collections.unmodifiableSet(new TreeSet<>(READERS.keySet()));

    @Override
    public String name() {
        return "basic";
    }

    @Override
    public Stat readAttributes() throws IOException {
        return calls.stat(path);
    }

    @Override
    public void setTimes(@Nullable FileTime modified, @Nullable FileTime accessed, @Nullable FileTime created)
            throws IOException {
        calls.setTimes(path, modified, accessed, created);
    }

    Map<String, Object> read(String attributes) throws IOException {
        Map<String, Function<Stat, Object>> readers = readersOf(viewOf(attributes));
        List<String> names = List.of(withoutView(attributes).split(",", -1));
        for (String name : names) {
            if (!name.equals("*") && !readers.containsKey(name)) {
                throw new IllegalArgumentException("'" + name + "' not recognized");
            }
        }
        Stat stat = readAttributes();
        Map<String, Object> values = new TreeMap<>();
        readers.forEach((name, reader) -> {
            if (names.contains(name) || names.contains("*")) {
                values.put(name, reader.apply(stat));
            }
        });
        return values;
    }

    void set(String attribute, Object value) throws IOException {
        readersOf(viewOf(attribute));
        switch (viewOf(attribute) + ":" + withoutView(attribute)) {
            case "basic:lastModifiedTime" -> setTimes((FileTime) value, null, null);
            case "basic:lastAccessTime" -> setTimes(null, (FileTime) value, null);
            case "basic:creationTime" -> setTimes(null, null, (FileTime) value);
            case "space:reserved" -> reserve((Long) value);
            default -> throw new IllegalArgumentException("'" + attribute + "' not recognized");
        }
    }

    private void reserve(long size) throws IOException {
        if (size < 0) {
            throw new IllegalArgumentException("cannot reserve " + size + " bytes for " + path);
        }
        calls.reserve(path, size);
    }

    private static Map<String, Function<Stat, Object>> readersOf(String view) {
        Map<String, Function<Stat, Object>> readers = READERS.get(view);
        if (readers == null) {
            throw new UnsupportedOperationException("View '" + view + "' not available: simdisk has " + VIEWS);
        }
        return readers;
    }

    private static String viewOf(String attribute) {
        int colon = attribute.indexOf(':');
        return colon < 0 ? "basic" : attribute.substring(0, colon);
    }

    private static String withoutView(String attribute) {
        return attribute.substring(attribute.indexOf(':') + 1);
    }
}
