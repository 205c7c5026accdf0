package dev.miniwal.simdisk.internal.nio;

import dev.miniwal.simdisk.internal.machine.Machine;
import dev.miniwal.simdisk.internal.machine.PathCalls;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One disk's file system. Each has a provider of its own, so the JDK treats two disks as foreign to each other. */
public final class SimFileSystem extends FileSystem {
    private final SimProvider provider = new SimProvider(this);
    private final Machine machine;
    private final PathCalls calls;
    private final SimFileStore store;

    public SimFileSystem(Machine machine) {
        this.machine = machine;
        calls = new PathCalls(machine);
        store = new SimFileStore(machine);
    }

    /** The machine behind a path of a simulated disk. */
    public static Machine machineOf(Path path) {
        return ((SimFileSystem) path.getFileSystem()).machine;
    }

    public PathCalls calls() {
        return calls;
    }

    public void requireOwn(Path path) {
        own(path);
    }

    SimPath own(Path path) {
        if (Objects.requireNonNull(path) instanceof SimPath simulated && equals(simulated.getFileSystem())) {
            return simulated;
        }
        throw new ProviderMismatchException(path + " is not a path of this simulated disk");
    }

    FileStore store() {
        return store;
    }

    @Override
    public FileSystemProvider provider() {
        return provider;
    }

    @Override
    public void close() {
        throw new UnsupportedOperationException("a simulated disk needs no closing, like the default file system");
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public String getSeparator() {
        return "/";
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        return List.of(getPath("/"));
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        return List.of(store);
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return Attributes.VIEWS;
    }

    @Override
    public Path getPath(String first, String... more) {
        if (more.length == 0) {
            return SimPath.parse(this, first);
        }
        String joined = Stream.concat(Stream.of(first), Stream.of(more))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("/"));
        return SimPath.parse(this, joined);
    }

    @Override
    public PathMatcher getPathMatcher(String syntaxAndPattern) {
        return Glob.matcher(syntaxAndPattern);
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        throw new UnsupportedOperationException("simdisk has no users");
    }

    @Override
    public WatchService newWatchService() {
        throw new UnsupportedOperationException("simdisk has no watch service");
    }
}
