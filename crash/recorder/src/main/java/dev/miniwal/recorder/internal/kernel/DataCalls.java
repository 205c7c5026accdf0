package dev.miniwal.recorder.internal.kernel;

import static java.util.Objects.requireNonNull;

import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.recorder.internal.format.Event.Extent;
import dev.miniwal.recorder.internal.format.Event.Method;
import dev.miniwal.recorder.internal.strace.Call;
import dev.miniwal.recorder.internal.strace.Strace;
import dev.miniwal.recorder.internal.strace.Text;
import dev.miniwal.recorder.model.RecordingException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls that move offsets, change a file's bytes, or sync. {@code sync_file_range} is not one: it promises nothing. */
final class DataCalls {
    /** In place of a position: use the open file's own, and move it. */
    private static final long CURRENT = -1;

    private final Tree tree;
    private final Imports imports;

    DataCalls(Tree tree, Imports imports) {
        this.tree = tree;
        this.imports = imports;
    }

    void define(Map<String, Handler> calls) {
        calls.put("read", (t, c) -> advance(t.subject, CURRENT, c));
        calls.put("readv", (t, c) -> advance(t.subject, CURRENT, c));
        calls.put("preadv2", (t, c) -> advance(t.subject, c.number(3), c));
        calls.put("lseek", DataCalls::seek);
        calls.put("write", (t, c) -> write(t, c, CURRENT));
        calls.put("writev", (t, c) -> write(t, c, CURRENT));
        calls.put("pwrite64", (t, c) -> write(t, c, c.number(3)));
        calls.put("pwritev", (t, c) -> write(t, c, c.number(3)));
        calls.put("pwritev2", (t, c) -> write(t, c, c.number(3)));
        calls.put("copy_file_range", (t, c) -> copy(t, c, 0, position(c, 1), 2, position(c, 3)));
        calls.put("splice", (t, c) -> copy(t, c, 0, position(c, 1), 2, position(c, 3)));
        calls.put("sendfile", (t, c) -> copy(t, c, 1, position(c, 2), 0, CURRENT));
        calls.put("ftruncate", this::truncate);
        calls.put("fallocate", this::allocate);
        calls.put("fsync", (t, c) -> sync(t, c, Method.FSYNC));
        calls.put("fdatasync", (t, c) -> sync(t, c, Method.FDATASYNC));
        calls.put("sync", (t, c) -> syncEverything(t));
        calls.put("syncfs", this::syncFileSystem);
    }

    private static long position(Call call, int place) {
        return call.argument(place).has("NULL") ? CURRENT : call.number(place);
    }

    private static void seek(Task task, Call call) {
        if (task.subject != null) {
            task.subject.offset = call.result().number();
        }
    }

    /** Moves the offset past what the call read, and gives the position that it read from. */
    private static long advance(@Nullable OpenFile file, long position, Call call) {
        if (file == null || position != CURRENT) {
            return position;
        }
        long start = file.offset;
        file.offset += call.result().number();
        return start;
    }

    /** The recorded file behind a descriptor that is being changed. One that ought to be known and is not is a gap. */
    private @Nullable Node changed(@Nullable OpenFile file, Text descriptor) {
        if (file != null && (file.node != null || file.isLeftOut)) {
            return file.node;
        }
        String path = tree.scope.recorded(Path.of(descriptor.string()));
        if (path != null) {
            tree.gaps.miss(path, "was changed through a descriptor that the command was not seen to open there");
        }
        return null;
    }

    private void write(Task task, Call call, long position) throws IOException {
        OpenFile file = task.subject;
        Node node = changed(file, call.argument(0));
        if (file == null || (node == null && !file.isOutput)) {
            advance(file, position, call);
            return;
        }
        List<Extent> data = new ArrayList<>();
        long left = call.result().number();
        for (ByteBuffer buffer : call.argument(1).strings()) {
            int taken = (int) Math.min(left, buffer.remaining());
            tree.writer.store(buffer.slice(0, taken), data);
            left -= taken;
        }
        if (left > 0) {
            throw new RecordingException("cannot record a write of "
                    + call.result().number() + " bytes to " + call.argument(0).string() + ": one buffer may hold "
                    + (Strace.LONGEST_WRITE >> 20) + " MiB");
        }
        put(file, position, data, call.argument(4));
    }

    private void put(OpenFile file, long position, List<Extent> data, Text flags) throws IOException {
        Node node = file.node;
        if (data.isEmpty()) {
            return;
        } else if (node == null) {
            tree.add(new Event.Output(data));
            return;
        }
        // Linux appends even when it is given a position.
        long start = file.appends || flags.has("RWF_APPEND") ? node.size : position == CURRENT ? file.offset : position;
        tree.write(node, start, data);
        file.offset = position == CURRENT ? start + Extent.lengthOf(data) : file.offset;
        Method method = flags.has("RWF_SYNC")
                ? Method.O_SYNC
                : file.syncs == null && flags.has("RWF_DSYNC") ? Method.O_DSYNC : file.syncs;
        if (method != null) {
            tree.add(new Event.Sync(node.inode, node.path(), method, tree.writer.events()));
        }
    }

    private void copy(Task task, Call call, int from, long fromPosition, int to, long toPosition) throws IOException {
        OpenFile source = task.descriptors.get(call.number(from));
        OpenFile target = task.descriptors.get(call.number(to));
        Node node = changed(target, call.argument(to));
        long start = advance(source, fromPosition, call);
        long length = call.result().number();
        if (target == null || (node == null && !target.isOutput)) {
            advance(target, toPosition, call);
        } else if (length > 0 && source != null && source.node != null) {
            put(target, toPosition, List.of(new Extent(source.node.inode, start, length)), call.result());
        } else if (length > 0) {
            long offset = toPosition == CURRENT ? target.offset : toPosition;
            put(
                    target,
                    toPosition,
                    imports.fetch(call.argument(from).string(), start, length, node, offset),
                    call.result());
        }
    }

    /** {@code FICLONE}, which {@code cp} tries first. */
    void reflink(Task task, Call call) throws IOException {
        Node node = changed(task.subject, call.argument(0));
        OpenFile source = call.has("FICLONE") ? task.descriptors.get(call.number(2)) : null;
        if (node != null && source != null && source.node != null) {
            tree.write(node, 0, List.of(new Extent(source.node.inode, 0, source.node.size)));
        } else if (node != null) {
            tree.gaps.miss(
                    node.path(), "was cloned in part, or from a file that is not recorded; try cp --reflink=never");
        }
    }

    private void truncate(Task task, Call call) throws IOException {
        Node node = changed(task.subject, call.argument(0));
        if (node != null) {
            tree.resize(node, call.number(1));
        }
    }

    private void allocate(Task task, Call call) throws IOException {
        Node node = changed(task.subject, call.argument(0));
        if (node == null) {
            return;
        }
        long offset = call.number(2);
        long end = offset + call.number(3);
        if (call.has("FALLOC_FL_COLLAPSE_RANGE") || call.has("FALLOC_FL_INSERT_RANGE")) {
            tree.gaps.miss(node.path(), "had its bytes shifted by fallocate, which the disk model does not have");
        } else if ((call.has("FALLOC_FL_PUNCH_HOLE") || call.has("FALLOC_FL_ZERO_RANGE")) && offset < node.size) {
            tree.write(node, offset, List.of(new Extent(Extent.ZEROS, 0, Math.min(end, node.size) - offset)));
        }
        if (!call.has("FALLOC_FL_KEEP_SIZE")) {
            tree.resize(node, Math.max(node.size, end));
        }
    }

    void sync(Task task, Call call, Method method) throws IOException {
        Node node = changed(task.subject, call.argument(0));
        if (node != null) {
            tree.add(new Event.Sync(node.inode, node.path(), method, task.horizon));
        }
    }

    private void syncFileSystem(Task task, Call call) throws IOException {
        Path path = Path.of("/").resolve(call.argument(0).string());
        while (!Files.exists(path)) {
            path = requireNonNull(path.getParent());
        }
        if (Files.getAttribute(path, "unix:dev").equals(Files.getAttribute(tree.scope.directory(), "unix:dev"))) {
            syncEverything(task);
        }
    }

    private void syncEverything(Task task) throws IOException {
        tree.add(new Event.Sync(0, "/", Method.EVERYTHING, task.horizon));
    }
}
