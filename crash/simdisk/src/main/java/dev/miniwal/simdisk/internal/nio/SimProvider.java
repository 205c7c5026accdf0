package dev.miniwal.simdisk.internal.nio;

import dev.miniwal.simdisk.internal.machine.Handle;
import dev.miniwal.simdisk.internal.machine.Machine;
import dev.miniwal.simdisk.internal.machine.OpenMode;
import dev.miniwal.simdisk.internal.machine.PathCalls;
import dev.miniwal.simdisk.model.Profile;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemAlreadyExistsException;
import java.nio.file.LinkOption;
import java.nio.file.NotLinkException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** Turns the calls of {@code Files} and the channels' {@code open} into system calls. Links and owners are left out. */
public final class SimProvider extends FileSystemProvider {
    static final String SCHEME = "simdisk";

    private final SimFileSystem fileSystem;

    /** For the JDK, which installs one provider for the scheme and asks it only about URIs. */
    public SimProvider() {
        this(new SimFileSystem(Machine.create(0, Profile.STRICT)));
    }

    SimProvider(SimFileSystem fileSystem) {
        this.fileSystem = fileSystem;
    }

    @Override
    public String getScheme() {
        return SCHEME;
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
        throw new FileSystemAlreadyExistsException("SimDisk.create makes a new disk");
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        return getPath(uri).getFileSystem();
    }

    @Override
    public Path getPath(URI uri) {
        if (!SCHEME.equalsIgnoreCase(uri.getScheme()) || uri.getPath() == null) {
            throw new IllegalArgumentException(uri + " is not of the form " + SCHEME + "://disk/path");
        }
        return (uri.getAuthority() == null ? fileSystem : Hosts.find(uri)).getPath(uri.getPath());
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return SegmentMaps.newChannel(open(path, options, attributes), false);
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        return SegmentMaps.newChannel(open(path, options, attributes), true);
    }

    @Override
    public AsynchronousFileChannel newAsynchronousFileChannel(
            Path path,
            Set<? extends OpenOption> options,
            @Nullable ExecutorService unused,
            FileAttribute<?>... attributes)
            throws IOException {
        if (options.contains(StandardOpenOption.APPEND)) {
            throw new UnsupportedOperationException("APPEND not allowed");
        }
        return new SimAsyncChannel(open(path, options, attributes));
    }

    private Handle open(Path path, Set<? extends OpenOption> options, FileAttribute<?>[] attributes)
            throws IOException {
        requireNone(attributes);
        OpenMode mode = new OpenMode(options);
        Handle handle = callsFor(path).open(path, mode);
        // As in the JDK on Unix, the name goes at once, and the data with the last handle.
        if (mode.has(StandardOpenOption.DELETE_ON_CLOSE)) {
            try {
                if (!callsFor(path).stat(path).isDirectory()) {
                    delete(path);
                }
            } catch (IOException failure) {
                handle.close();
                throw failure;
            }
        }
        return handle;
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path directory, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        Objects.requireNonNull(filter);
        return new Listing(
                callsFor(directory).list(directory).stream()
                        .map(directory::resolve)
                        .toList(),
                filter);
    }

    @Override
    public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
        requireNone(attributes);
        callsFor(directory).createDirectory(directory);
    }

    @Override
    public void delete(Path path) throws IOException {
        callsFor(path).delete(path);
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) throws IOException {
        new Transfers(callsFor(source)).copy(source, fileSystem.own(target), List.of(options));
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        new Transfers(callsFor(source)).move(source, fileSystem.own(target), List.of(options));
    }

    @Override
    public void createLink(Path link, Path existing) {
        throw new UnsupportedOperationException("simdisk has no hard links");
    }

    @Override
    public void createSymbolicLink(Path link, Path target, FileAttribute<?>... attributes) {
        throw new UnsupportedOperationException("simdisk has no symbolic links");
    }

    @Override
    public Path readSymbolicLink(Path link) throws IOException {
        checkAccess(link);
        throw new NotLinkException(link.toString());
    }

    @Override
    public boolean isSameFile(Path path, Path other) throws IOException {
        PathCalls calls = callsFor(path);
        return path.equals(other)
                || (fileSystem.equals(other.getFileSystem())
                        && calls.stat(path).fileKey().equals(calls.stat(other).fileKey()));
    }

    @Override
    public boolean isHidden(Path path) {
        Path name = fileSystem.own(path).getFileName();
        return name != null && name.toString().startsWith(".");
    }

    @Override
    public FileStore getFileStore(Path path) throws IOException {
        checkAccess(path);
        return fileSystem.store();
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        if (!callsFor(path).stat(path).isDirectory() && List.of(modes).contains(AccessMode.EXECUTE)) {
            throw new AccessDeniedException(path.toString());
        }
    }

    @Override
    public <V extends FileAttributeView> @Nullable V getFileAttributeView(
            Path path, Class<V> type, LinkOption... options) {
        return type.equals(BasicFileAttributeView.class) ? type.cast(attributesOf(path)) : null;
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        if (!type.equals(BasicFileAttributes.class)) {
            throw new UnsupportedOperationException("simdisk has no " + type.getSimpleName());
        }
        return type.cast(attributesOf(path).readAttributes());
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options) throws IOException {
        return attributesOf(path).read(attributes);
    }

    @Override
    public void setAttribute(Path path, String attribute, Object value, LinkOption... options) throws IOException {
        attributesOf(path).set(attribute, value);
    }

    private Attributes attributesOf(Path path) {
        return new Attributes(callsFor(path), path);
    }

    private PathCalls callsFor(Path path) {
        return fileSystem.own(path).getFileSystem().calls();
    }

    private static void requireNone(FileAttribute<?>[] attributes) {
        if (attributes.length > 0) {
            throw new UnsupportedOperationException(
                    "'" + attributes[0].name() + "' not supported as initial attribute");
        }
    }
}
