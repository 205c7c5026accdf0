package dev.miniwal.simdisk.internal.nio;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A path with Unix syntax on any host. The working directory is the root. */
final class SimPath implements Path {
    private final SimFileSystem fileSystem;
    private final boolean absolute;

    /** The empty path has no names here, though it must claim to have one. */
    private final List<String> names;

    private final String text;

    private SimPath(SimFileSystem fileSystem, boolean absolute, List<String> names) {
        this.fileSystem = fileSystem;
        this.absolute = absolute;
        this.names = names;
        String joined = names.size() == 1 ? names.get(0) : String.join("/", names);
        this.text = absolute ? "/" + joined : joined;
    }

    static SimPath parse(SimFileSystem fileSystem, String text) {
        if (text.indexOf('\0') >= 0) {
            throw new InvalidPathException(text, "Nul character not allowed");
        }
        List<String> names = new ArrayList<>(Arrays.asList(text.split("/")));
        names.removeIf(String::isEmpty);
        return new SimPath(fileSystem, text.startsWith("/"), names);
    }

    @Override
    public SimFileSystem getFileSystem() {
        return fileSystem;
    }

    @Override
    public boolean isAbsolute() {
        return absolute;
    }

    @Override
    public @Nullable Path getRoot() {
        return absolute ? with(true, List.of()) : null;
    }

    @Override
    public @Nullable Path getFileName() {
        return getNameCount() == 0 ? null : getName(getNameCount() - 1);
    }

    @Override
    public @Nullable Path getParent() {
        return names.size() > (absolute ? 0 : 1) ? with(absolute, names.subList(0, names.size() - 1)) : null;
    }

    @Override
    public int getNameCount() {
        return text.isEmpty() ? 1 : names.size();
    }

    @Override
    public Path getName(int index) {
        return subpath(index, index + 1);
    }

    @Override
    public Path subpath(int begin, int end) {
        if (begin < 0 || end <= begin || end > getNameCount()) {
            throw new IllegalArgumentException("\"" + text + "\" has no names from " + begin + " up to " + end);
        }
        return text.isEmpty() ? this : with(false, names.subList(begin, end));
    }

    @Override
    public boolean startsWith(Path other) {
        return Objects.requireNonNull(other) instanceof SimPath that
                && fileSystem.equals(that.fileSystem)
                && absolute == that.absolute
                && (that.text.isEmpty() ? text.isEmpty() : commonNames(that) == that.names.size());
    }

    @Override
    public boolean endsWith(Path other) {
        if (!(Objects.requireNonNull(other) instanceof SimPath that) || !fileSystem.equals(that.fileSystem)) {
            return false;
        }
        return equals(that) || (!that.absolute && !that.text.isEmpty() && text.endsWith("/" + that.text));
    }

    @Override
    public SimPath normalize() {
        List<String> kept = new ArrayList<>();
        for (String name : names) {
            boolean up = name.equals("..");
            if (up && !kept.isEmpty() && !kept.get(kept.size() - 1).equals("..")) {
                kept.remove(kept.size() - 1);
            } else if (!name.equals(".") && !(up && absolute)) {
                kept.add(name);
            }
        }
        return kept.size() == names.size() ? this : with(absolute, kept);
    }

    @Override
    public Path resolve(Path other) {
        SimPath that = fileSystem.own(other);
        return that.absolute ? that : with(absolute, concat(names, that.names));
    }

    @Override
    public Path relativize(Path other) {
        SimPath that = fileSystem.own(other);
        if (absolute != that.absolute) {
            throw new IllegalArgumentException("one of \"" + this + "\" and \"" + that + "\" is not absolute");
        } else if (text.isEmpty()) {
            return that;
        }
        SimPath from = normalize();
        SimPath to = that.normalize();
        int common = from.commonNames(to);
        List<String> climb = from.names.subList(common, from.names.size());
        if (climb.contains("..")) {
            throw new IllegalArgumentException("no relative path leads from \"" + this + "\" to \"" + that + "\"");
        }
        return with(false, concat(Collections.nCopies(climb.size(), ".."), to.names.subList(common, to.names.size())));
    }

    @Override
    public URI toUri() {
        try {
            return new URI(
                    SimProvider.SCHEME,
                    Hosts.nameOf(fileSystem),
                    toAbsolutePath().toString(),
                    null,
                    null);
        } catch (URISyntaxException impossible) {
            throw new IllegalStateException("an absolute path is always quotable", impossible);
        }
    }

    @Override
    public Path toAbsolutePath() {
        return absolute ? this : with(true, names);
    }

    @Override
    public Path toRealPath(LinkOption... options) throws IOException {
        return parse(fileSystem, fileSystem.calls().stat(this).path());
    }

    @Override
    public File toFile() {
        throw new UnsupportedOperationException(
                text + " is on a simulated disk, which java.io.File cannot reach: use java.nio.file.Files");
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        Objects.requireNonNull(watcher);
        throw new ProviderMismatchException("simdisk has no watch service");
    }

    @Override
    public int compareTo(Path other) {
        return text.compareTo(((SimPath) other).text);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SimPath that && fileSystem.equals(that.fileSystem) && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }

    private SimPath with(boolean isAbsolute, List<String> otherNames) {
        return new SimPath(fileSystem, isAbsolute, otherNames);
    }

    private int commonNames(SimPath that) {
        int mismatch = Arrays.mismatch(names.toArray(), that.names.toArray());
        return mismatch < 0 ? names.size() : mismatch;
    }

    private static List<String> concat(List<String> first, List<String> second) {
        List<String> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
