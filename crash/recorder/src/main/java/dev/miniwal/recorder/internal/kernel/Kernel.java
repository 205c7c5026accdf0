package dev.miniwal.recorder.internal.kernel;

import static java.util.Objects.requireNonNull;

import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.recorder.internal.format.RecordingWriter;
import dev.miniwal.recorder.internal.os.Processes;
import dev.miniwal.recorder.internal.strace.Call;
import dev.miniwal.recorder.internal.strace.Listener;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps the kernel's books for the traced threads. A call takes effect when it ends, but for what another thread could
 * notice sooner: a close frees its number at once, a fork copies the descriptors, and a sync fixes what it covers.
 */
public final class Kernel implements Listener {
    private static final List<String> AT_THE_START =
            List.of("close", "close_range", "clone", "clone3", "fork", "vfork");

    /** The calls whose first argument is a descriptor that matters. */
    private static final Pattern ON_DESCRIPTOR = Pattern.compile(
            "p?(read|write)\\w*|dup\\d?|f(cntl|sync|datasync|truncate|allocate|chmod\\w*|chdir)|lseek|ioctl|linkat");

    private final Tree tree;
    private final Imports imports;
    private final DataCalls data;
    private final Map<String, Handler> calls = new TreeMap<>();
    private final Set<String> onDescriptor;
    private final Map<Integer, Task> tasks = new HashMap<>();
    private final Task first = new Task();

    /** The file that each thread is in the middle of writing to. */
    private final Map<Integer, Node> writing = new HashMap<>();

    /** Writes the directory as it stands, as the start of the recording. */
    public Kernel(Scope scope, RecordingWriter writer) throws IOException {
        tree = new Tree(scope, writer);
        tree.takeIn(scope.directory(), new HashMap<>());
        imports = new Imports(tree);
        data = new DataCalls(tree, imports);
        NameCalls names = new NameCalls(tree);
        data.define(calls);
        names.define(calls);
        new HiddenWrites(tree.gaps).define(calls);
        defineProcessCalls();
        onDescriptor =
                calls.keySet().stream().filter(ON_DESCRIPTOR.asMatchPredicate()).collect(Collectors.toSet());

        OpenFile output = new OpenFile();
        output.isOutput = true;
        first.descriptors.put(1, output, false);
        first.home.umask = Processes.umask();
        names.chdir(first, Path.of("").toRealPath());
    }

    /** The calls that must be traced. */
    public List<String> calls() {
        return Stream.concat(calls.keySet().stream(), AT_THE_START.stream()).toList();
    }

    public Gaps gaps() {
        return tree.gaps;
    }

    public List<Imports.Guess> guesses() {
        return imports.guesses();
    }

    private void defineProcessCalls() {
        calls.put("execve", (t, c) -> t.exec(c.argument(0).string()));
        calls.put(
                "execveat",
                (t, c) -> t.exec(
                        c.argument(c.argument(1).strings().isEmpty() ? 0 : 1).string()));
        calls.put(
                "prctl",
                (t, c) -> t.threadName = c.has("PR_SET_NAME") ? c.argument(1).string() : t.threadName);
        calls.put("unshare", (t, c) -> {
            t.descriptors = c.has("CLONE_FILES") ? t.descriptors.copy() : t.descriptors;
            t.home = c.has("CLONE_FS") ? t.home.copy() : t.home;
        });
        calls.put("dup", Kernel::duplicate);
        calls.put("dup2", Kernel::duplicate);
        calls.put("dup3", Kernel::duplicate);
        calls.put("fcntl", Kernel::control);
        calls.put("ioctl", (t, c) -> {
            if (c.has("FIOCLEX") || c.has("FIONCLEX")) {
                t.descriptors.setClosesOnExec(c.number(0), c.number(0), c.has("FIOCLEX"));
            } else if (c.has("FICLONE") || c.has("FICLONERANGE")) {
                data.reflink(t, c);
            }
        });
    }

    private static void duplicate(Task task, Call call) {
        if (call.result().number() != call.number(0)) {
            task.descriptors.put(
                    call.result().number(), task.subject, call.has("O_CLOEXEC") || call.has("F_DUPFD_CLOEXEC"));
        }
    }

    private static void control(Task task, Call call) {
        if (call.has("F_DUPFD") || call.has("F_DUPFD_CLOEXEC")) {
            duplicate(task, call);
        } else if (call.has("F_SETFD")) {
            task.descriptors.setClosesOnExec(call.number(0), call.number(0), call.has("FD_CLOEXEC"));
        } else if (call.has("F_SETFL") && task.subject != null) {
            task.subject.appends = call.has("O_APPEND");
        }
    }

    @Override
    public void began(int thread, Call call) {
        if (first.process == 0) {
            first.process = thread;
            tasks.put(thread, first);
        }
        Task task = task(thread);
        task.horizon = tree.writer.events();
        boolean hasSubject =
                onDescriptor.contains(call.name()) && !call.argument(0).has("AT_FDCWD");
        task.subject = hasSubject ? task.descriptors.get(call.number(0)) : null;
        if (call.forks()) {
            task.unborn = task.fork(call);
        } else if (call.name().equals("close")) {
            task.descriptors.close(call.number(0), call.number(0));
        } else if (call.name().contains("write") && task.subject != null && task.subject.node != null) {
            Node file = task.subject.node;
            if (writing.containsValue(file)) {
                tree.gaps.doubt(file.path(), "two writes to it at the same time, whose order cannot be seen");
            }
            writing.put(thread, file);
        }
    }

    @Override
    public void ended(int thread, Call call) throws IOException {
        Task task = task(thread);
        Node written = writing.remove(thread);
        Handler handler = calls.get(call.name());
        tree.issuer = task.name();
        if (call.succeeded() && handler != null) {
            handler.take(task, call);
        } else if (call.succeeded() && call.name().equals("close_range")) {
            closeRange(task, call);
        } else if (call.name().matches("f(data)?sync")
                && (call.result().has("EIO") || call.result().has("ENOSPC"))) {
            data.sync(task, call, Event.Method.FAILED);
        } else if (call.wasCutShort() && written != null) {
            tree.gaps.doubt(written.path(), "a write in which " + task.name() + " was killed");
        }
    }

    private static void closeRange(Task task, Call call) {
        if (call.has("CLOSE_RANGE_UNSHARE")) {
            task.descriptors = task.descriptors.copy();
        }
        if (call.has("CLOSE_RANGE_CLOEXEC")) {
            task.descriptors.setClosesOnExec(call.number(0), call.number(1), true);
        } else {
            task.descriptors.close(call.number(0), call.number(1));
        }
    }

    @Override
    public void forked(int parent, int child) {
        Task task = requireNonNull(task(parent).unborn);
        task.process = task.process == 0 ? child : task.process;
        tasks.put(child, task);
    }

    @Override
    public void exited(int thread) {
        tasks.remove(thread);
        writing.remove(thread);
    }

    private Task task(int thread) {
        return requireNonNull(tasks.get(thread));
    }
}
