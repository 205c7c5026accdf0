package dev.miniwal.recorder.internal.kernel;

import static java.util.Objects.requireNonNull;

import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.recorder.internal.format.Format;
import dev.miniwal.recorder.internal.strace.Call;
import dev.miniwal.recorder.internal.strace.Text;
import dev.miniwal.recorder.model.RecordingException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The calls that take a path. */
final class NameCalls {
    /** In place of the argument for a directory: the call has none, and starts from the working one. */
    private static final int HERE = -1;

    private static final Pattern DESCRIPTOR =
            Pattern.compile("/(?:dev|proc/self|proc/thread-self|proc/(\\d+))/fd/(\\d+)(/.*)?");

    private final Tree tree;
    private final Scope scope;

    NameCalls(Tree tree) {
        this.tree = tree;
        this.scope = tree.scope;
    }

    void define(Map<String, Handler> calls) {
        calls.put("open", (t, c) -> open(t, c, written(t, c, HERE, 0), c.argument(1), c.argument(2)));
        calls.put("openat", (t, c) -> open(t, c, written(t, c, 0, 1), c.argument(2), c.argument(3)));
        calls.put(
                "openat2",
                (t, c) -> open(
                        t, c, written(t, c, 0, 1), c.argument(2), c.argument(2).field("mode")));
        calls.put(
                "creat",
                (t, c) -> open(
                        t, c, written(t, c, HERE, 0), new Text("O_WRONLY|O_CREAT|O_TRUNC", List.of()), c.argument(1)));
        calls.put("mkdir", (t, c) -> make(t, place(t, c, HERE, 0), Event.Type.DIRECTORY, c.number(1), ""));
        calls.put("mkdirat", (t, c) -> make(t, place(t, c, 0, 1), Event.Type.DIRECTORY, c.number(2), ""));
        calls.put(
                "symlink",
                (t, c) -> make(
                        t,
                        place(t, c, HERE, 1),
                        Event.Type.SYMLINK,
                        0,
                        c.argument(0).string()));
        calls.put(
                "symlinkat",
                (t, c) -> make(
                        t,
                        place(t, c, 1, 2),
                        Event.Type.SYMLINK,
                        0,
                        c.argument(0).string()));
        calls.put("mknod", (t, c) -> mknod(t, place(t, c, HERE, 0), c.argument(1)));
        calls.put("mknodat", (t, c) -> mknod(t, place(t, c, 0, 1), c.argument(2)));
        calls.put("link", (t, c) -> link(tree.find(place(t, c, HERE, 0)), place(t, c, HERE, 1)));
        calls.put("linkat", (t, c) -> link(node(t, c, 0, 1, c.has("AT_SYMLINK_FOLLOW")), place(t, c, 2, 3)));
        calls.put("unlink", (t, c) -> delete(place(t, c, HERE, 0)));
        calls.put("rmdir", (t, c) -> delete(place(t, c, HERE, 0)));
        calls.put("unlinkat", (t, c) -> delete(place(t, c, 0, 1)));
        calls.put("rename", (t, c) -> rename(c, place(t, c, HERE, 0), place(t, c, HERE, 1)));
        calls.put("renameat", (t, c) -> rename(c, place(t, c, 0, 1), place(t, c, 2, 3)));
        calls.put("renameat2", (t, c) -> rename(c, place(t, c, 0, 1), place(t, c, 2, 3)));
        calls.put("truncate", (t, c) -> truncate(node(t, c, HERE, 0, true), c.number(1)));
        calls.put("chmod", (t, c) -> chmod(node(t, c, HERE, 0, true), c.number(1)));
        calls.put("fchmodat", (t, c) -> chmod(node(t, c, 0, 1, true), c.number(2)));
        calls.put("fchmodat2", (t, c) -> chmod(node(t, c, 0, 1, true), c.number(2)));
        calls.put("fchmod", (t, c) -> chmod(t.subject == null ? null : t.subject.node, c.number(1)));
        calls.put("chdir", (t, c) -> chdir(t, tree.resolve(written(t, c, HERE, 0), true)));
        calls.put("fchdir", (t, c) -> chdir(t, pathOf(t.subject, c.argument(0))));
        calls.put("umask", (t, c) -> t.home.umask = (int) c.number(0));
    }

    void chdir(Task task, Path real) {
        task.home.path = real;
        task.home.node = tree.find(real);
    }

    /** The absolute form of a path argument, with no link followed yet. */
    private Path written(Task task, Call call, int directory, int path) {
        Path base;
        if (directory == HERE) {
            base = task.home.node == null ? task.home.path : scope.real(task.home.node.path());
        } else if (call.argument(directory).has("AT_FDCWD")) {
            return written(task, call, HERE, path);
        } else {
            base = pathOf(task.descriptors.get(call.number(directory)), call.argument(directory));
        }
        return base.resolve(call.argument(path).string());
    }

    private Path pathOf(@Nullable OpenFile file, Text descriptor) {
        return file == null || file.node == null
                ? Path.of("/").resolve(descriptor.string())
                : scope.real(file.node.path());
    }

    /** Where a name is, or is to be. A symbolic link at the end is not followed. */
    private Path place(Task task, Call call, int directory, int path) throws IOException {
        Path written = written(task, call, directory, path);
        Matcher named = DESCRIPTOR.matcher(written.toString());
        OpenFile base = named.matches() && named.group(3) != null ? fileNamed(task, named) : null;
        if (base != null && base.node != null) {
            written = scope.real(base.node.path()).resolve("." + named.group(3));
        }
        return tree.resolve(written, false);
    }

    private @Nullable Node node(Task task, Call call, int directory, int path, boolean follow) throws IOException {
        Path written = written(task, call, directory, path);
        OpenFile file = call.argument(path).strings().isEmpty() ? task.subject : fileNamed(task, written);
        return file != null ? file.node : tree.find(tree.resolve(written, follow));
    }

    /** The open file behind a path such as {@code /dev/stdout} or {@code /proc/self/fd/3}. */
    private static @Nullable OpenFile fileNamed(Task task, Path path) {
        Matcher named = DESCRIPTOR.matcher(
                path.toString().replace("/dev/stdout", "/dev/fd/1").replace("/dev/stderr", "/dev/fd/2"));
        return named.matches() && named.group(3) == null ? fileNamed(task, named) : null;
    }

    private static @Nullable OpenFile fileNamed(Task task, Matcher named) {
        boolean own = named.group(1) == null || named.group(1).equals(Integer.toString(task.process));
        return own ? task.descriptors.get(Long.parseLong(named.group(2))) : null;
    }

    private void open(Task task, Call call, Path written, Text flags, Text mode) throws IOException {
        Path shown = Path.of(call.result().string());
        OpenFile same = fileNamed(task, written);
        OpenFile file = same == null ? new OpenFile() : same.reopen();
        file.isWritable = flags.has("O_WRONLY") || flags.has("O_RDWR");
        file.appends = flags.has("O_APPEND");
        file.syncs = flags.has("O_SYNC") ? Event.Method.O_SYNC : flags.has("O_DSYNC") ? Event.Method.O_DSYNC : null;
        if (same == null && scope.recorded(shown) != null) {
            file.node = opened(task, written, call.result(), flags, mode);
        } else if (same == null) {
            file.isLeftOut = scope.inside(shown) != null;
        }
        if (file.isWritable) {
            tree.noteChangeOutside(shown);
        }
        if (flags.has("O_TRUNC")) {
            truncate(file.node, 0);
        }
        task.descriptors.put(call.result().number(), file, flags.has("O_CLOEXEC"));
    }

    private @Nullable Node opened(Task task, Path written, Text result, Text flags, Text mode) throws IOException {
        if (flags.has("O_TMPFILE")) {
            return tree.create(Event.Name.NONE.path(), Event.Type.FILE, (int) mode.number() & ~task.home.umask, "");
        }
        Node known = result.has("deleted") ? null : tree.find(Path.of(result.string()));
        if (known != null) {
            return known;
        }
        // Either it is new, or another thread moved it before strace could ask for its name.
        Path real = tree.resolve(written, true);
        real = scope.inside(real) == null ? Path.of(result.string()) : real;
        if (tree.find(real) == null && flags.has("O_CREAT")) {
            make(task, real, Event.Type.FILE, mode.number(), "");
        }
        return tree.find(real);
    }

    private void make(Task task, Path place, Event.Type type, long mode, String target) throws IOException {
        String path = changed(place);
        if (path != null) {
            tree.create(path, type, (int) mode & ~task.home.umask, target);
        }
    }

    private void mknod(Task task, Path place, Text mode) throws IOException {
        if (mode.has("S_IFREG") || !mode.outline().contains("S_IF")) {
            make(task, place, Event.Type.FILE, mode.number(), "");
        } else {
            scope.markSpecial(place, true);
        }
    }

    private void link(@Nullable Node node, Path place) throws IOException {
        String path = changed(place);
        if (path != null && node != null) {
            tree.link(node, path);
        } else if (path != null) {
            tree.gaps.miss(path, "was linked to a file that is not recorded; record a directory that holds both");
        }
    }

    private void delete(Path place) throws IOException {
        String path = changed(place);
        Node node = tree.find(place);
        scope.markSpecial(place, false);
        if (path != null && node != null) {
            tree.delete(node, path);
        }
    }

    private void rename(Call call, Path source, Path target) throws IOException {
        String from = changed(source);
        String to = changed(target);
        Node node = tree.find(source);
        if (call.has("RENAME_EXCHANGE") && (from != null || to != null)) {
            tree.gaps.miss(
                    to == null ? requireNonNull(from) : to,
                    "was swapped by RENAME_EXCHANGE, which the disk model does not have");
        } else if (node != null && from != null && to != null) {
            tree.rename(node, from, to);
        } else if (node != null) {
            delete(source);
        } else if (to != null) {
            tree.gaps.miss(
                    to, "was moved in from " + source + ", which is not recorded; record a directory that holds both");
        }
    }

    /** The recorded path of a name that a call has made or removed. */
    private @Nullable String changed(Path place) {
        if (scope.directory().startsWith(place)) {
            throw new RecordingException(
                    "the command removed or renamed " + place + " itself; record the directory above it");
        }
        tree.noteChangeOutside(place);
        return scope.recorded(place);
    }

    private void truncate(@Nullable Node file, long size) throws IOException {
        if (file != null) {
            tree.resize(file, size);
        }
    }

    private void chmod(@Nullable Node node, long mode) throws IOException {
        if (node != null) {
            tree.add(new Event.Chmod(node.inode, node.path(), (int) mode & Format.PERMISSIONS));
        }
    }
}
