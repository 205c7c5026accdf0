package dev.miniwal.recorder.internal.kernel;

import dev.miniwal.recorder.internal.strace.Call;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A thread, with the parts of its process that it may share with others. */
final class Task {
    Descriptors descriptors = new Descriptors();
    Home home = new Home();

    /** The shared maps of recorded files that are not writable yet, by their first address. */
    NavigableMap<Long, Mapping> maps = new TreeMap<>();

    /** Zero in a new process, until its id is known. */
    int process;

    String program = "";
    String threadName = "";

    /** The child of the fork under way. It was copied when the call began, since the parent's other threads go on. */
    @Nullable
    Task unborn;

    /** What the first argument of the call under way stood for when it began. Another thread may close it meanwhile. */
    @Nullable
    OpenFile subject;

    /** The number of the last event when the call under way began. */
    int horizon;

    /** The working directory and the umask. */
    static final class Home {
        Path path = Path.of("/");

        /** Within the recorded directory this counts and not the path, since it follows renames. */
        @Nullable
        Node node;

        int umask;

        Home copy() {
            Home copy = new Home();
            copy.path = path;
            copy.node = node;
            copy.umask = umask;
            return copy;
        }
    }

    record Mapping(long end, Node file) {}

    Task fork(Call call) {
        Task child = new Task();
        child.descriptors = call.has("CLONE_FILES") ? descriptors : descriptors.copy();
        child.home = call.has("CLONE_FS") ? home : home.copy();
        child.maps = call.has("CLONE_VM") ? maps : new TreeMap<>(maps);
        child.process = call.has("CLONE_THREAD") ? process : 0;
        child.program = program;
        return child;
    }

    void exec(String path) {
        descriptors = descriptors.afterExec();
        maps = new TreeMap<>();
        program = path.substring(path.lastIndexOf('/') + 1);
        threadName = "";
    }

    String name() {
        return program + "[" + process + "]"
                + (threadName.isEmpty() || threadName.equals(program) ? "" : " " + threadName);
    }
}
