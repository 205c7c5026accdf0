package dev.miniwal.simdisk;

import static dev.miniwal.simdisk.Io.list;
import static dev.miniwal.simdisk.Io.read;
import static dev.miniwal.simdisk.Io.rename;
import static dev.miniwal.simdisk.Io.show;
import static dev.miniwal.simdisk.Io.write;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What names, streams and attributes do on any file system. {@link ContractTest} runs it on both. */
interface FileSystemContract {
    Path root();

    default Path at(String name) {
        return root().resolve(name);
    }

    static void refuses(Class<? extends Exception> exactly, ThrowingCallable call) {
        assertThatThrownBy(call).isExactlyInstanceOf(exactly);
    }

    @Test
    default void streamsWriteAppendSkipAndRead() throws IOException {
        Files.writeString(at("a"), "a longer text");
        Files.writeString(at("a"), "one");
        try (OutputStream out = Files.newOutputStream(at("a"), APPEND)) {
            out.write('!');
        }
        try (InputStream in = Files.newInputStream(at("a"))) {
            assertThat(in.skip(1)).isEqualTo(1);
            assertThat(in.available()).isEqualTo(3);
            assertThat(in.readAllBytes()).asString().isEqualTo("ne!");
        }
    }

    @Test
    default void anErrorNamesThePathAsItWasGiven() {
        assertThatThrownBy(() -> read(at("./missing")))
                .isExactlyInstanceOf(NoSuchFileException.class)
                .hasMessage(at("./missing").toString());
    }

    @Test
    default void wrongCallsOnNamesAreRefused() throws IOException {
        write(Files.createDirectory(at("d")).resolve("f"), 0, "x");
        refuses(FileAlreadyExistsException.class, () -> Files.createFile(at("d/f")));
        refuses(FileAlreadyExistsException.class, () -> Files.createDirectories(at("d/f")));
        refuses(NoSuchFileException.class, () -> Files.createFile(at("e/f")));
        refuses(NoSuchFileException.class, () -> Files.delete(at("e")));
        refuses(NoSuchFileException.class, () -> list(at("e")));
        refuses(NotDirectoryException.class, () -> list(at("d/f")));
        refuses(DirectoryNotEmptyException.class, () -> Files.delete(at("d")));
        refuses(FileSystemException.class, () -> Files.createFile(at("d/f/g")));
        refuses(FileSystemException.class, () -> Files.createFile(at("n".repeat(256))));
        refuses(FileSystemException.class, () -> write(at("d"), 0, "x"));
        refuses(FileSystemException.class, () -> rename(at("d"), at("d/e")));
        refuses(FileSystemException.class, () -> rename(at("d/f"), at("d")));
        refuses(IOException.class, () -> read(at("d")));
        refuses(InvalidPathException.class, () -> at("a\0b"));
        refuses(
                ProviderMismatchException.class,
                () -> root().resolve(SimDisk.create(1).root()));
        assertThat(show(root())).isEqualTo("d/ d/f=x");
    }

    @Test
    default void onlyAnAtomicMoveReplacesUnasked() throws IOException {
        write(at("a"), 0, "new");
        write(at("b"), 0, "old");
        refuses(FileAlreadyExistsException.class, () -> Files.move(at("a"), at("b")));
        rename(at("a"), at("b"));
        assertThat(show(root())).isEqualTo("b=new");
    }

    @Test
    default void aMovedDirectoryTakesItsFilesAndTheyKeepTheirKeys() throws IOException {
        write(Files.createDirectories(at("d/e")).resolve("f"), 0, "x");
        Object key = Files.getAttribute(at("d/e/f"), "fileKey");
        rename(at("d"), at("g"));
        assertThat(Files.getAttribute(at("g/e/f"), "fileKey")).isEqualTo(key);
        assertThat(Files.getAttribute(at("g/e"), "fileKey")).isNotEqualTo(key);
        assertThat(at("g/./e/../e/f").toRealPath())
                .isEqualTo(root().toRealPath().resolve("g/e/f"));
        assertThat(Files.isSameFile(at("g/e/.."), at("g"))).isTrue();
    }

    @Test
    default void aCopyIsAnotherFile() throws IOException {
        FileTime time = FileTime.fromMillis(86_400_000);
        write(at("a"), 0, "one");
        write(at("b"), 0, "longer");
        Files.setLastModifiedTime(at("a"), time);
        Files.copy(at("a"), at("b"), REPLACE_EXISTING, COPY_ATTRIBUTES);
        write(at("a"), 0, "two");
        assertThat(show(root())).isEqualTo("a=two b=one");
        assertThat(Files.getLastModifiedTime(at("b"))).isEqualTo(time);
        assertThat(Files.getLastModifiedTime(at("a"))).isGreaterThan(time);
    }

    @Test
    default void aListingIsFilteredAndReadOnce() throws IOException {
        Files.createFile(at("a.tmp"));
        Files.createFile(at("b.log"));
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(root(), "*.{tmp,bak}")) {
            assertThat(entries.iterator()).toIterable().containsExactly(at("a.tmp"));
            assertThatIllegalStateException().isThrownBy(entries::iterator);
        }
    }

    @Test
    default void attributesAreReadByName() throws IOException {
        write(at("a"), 9, "x");
        assertThat(Files.readAttributes(at("a"), "basic:size,isDirectory"))
                .isEqualTo(Map.of("size", 10L, "isDirectory", false));
        assertThat(Files.readAttributes(at("a"), "*")).hasSize(9);
        assertThatIllegalArgumentException().isThrownBy(() -> Files.getAttribute(at("a"), "colour"));
        assertThatIllegalArgumentException().isThrownBy(() -> Files.setAttribute(at("a"), "size", 1L));
        refuses(UnsupportedOperationException.class, () -> Files.getAttribute(at("a"), "paint:colour"));
        refuses(ClassCastException.class, () -> Files.setAttribute(at("a"), "lastModifiedTime", "now"));
    }

    @Test
    default void temporaryFilesAndUrisWork() throws IOException {
        Path file = Files.createTempFile(Files.createTempDirectory(root(), "a b#"), "c", ".tmp");
        assertThat(Files.isRegularFile(file)).isTrue();
        assertThat(Path.of(file.toUri())).isEqualTo(file);
    }

    @Test
    default void theStoreKnowsItsSpace() throws IOException {
        FileStore store = Files.getFileStore(root());
        assertThat(store.getUsableSpace()).isPositive().isLessThanOrEqualTo(store.getTotalSpace());
        assertThat(store.supportsFileAttributeView("basic")).isTrue();
    }

    @Test
    default void globsFollowUnix() {
        FileSystem system = root().getFileSystem();
        List<String> names = List.of("a.log", "A.LOG", "b.tmp", "d/a.log", "a+log", "-", "*");
        Map.of(
                        "*.log", "a.log",
                        "**.log", "a.log d/a.log",
                        "?.{log,t*}", "a.log b.tmp",
                        "[a-b][!+]*", "a.log b.tmp",
                        "d[!x]a.log", "",
                        "[-^]", "-",
                        "\\*", "*")
                .forEach((glob, matches) -> assertThat(names.stream()
                                .filter(name ->
                                        system.getPathMatcher("glob:" + glob).matches(system.getPath(name)))
                                .collect(Collectors.joining(" ")))
                        .as(glob)
                        .isEqualTo(matches));
        for (String bad : List.of("[a", "{a", "{a,{b}}", "a\\", "[a/]", "[b-a]")) {
            assertThatThrownBy(() -> system.getPathMatcher("glob:" + bad)).isInstanceOf(PatternSyntaxException.class);
        }
    }
}
