package dev.miniwal.recorder.internal.kernel;

import dev.miniwal.recorder.internal.strace.Call;
import java.util.Map;

/** The calls that let a program write where strace cannot see. */
final class HiddenWrites {
    private final Gaps gaps;

    HiddenWrites(Gaps gaps) {
        this.gaps = gaps;
    }

    void define(Map<String, Handler> calls) {
        calls.put("mmap", this::map);
        calls.put("mprotect", this::protect);
        calls.put("io_uring_setup", (t, c) -> gaps.doubtAll("io_uring, which " + t.name() + " used"));
        calls.put("io_uring_enter", (t, c) -> submit(t, c, "io_uring"));
        calls.put("io_submit", (t, c) -> submit(t, c, "io_submit"));
    }

    private void map(Task task, Call call) {
        long start = call.result().number();
        long end = start + call.number(1);
        // A new map takes the place of any that was here, so munmap need not be traced.
        overlapping(task, start, end).clear();
        OpenFile file =
                call.has("MAP_SHARED") || call.has("MAP_SHARED_VALIDATE") ? task.descriptors.get(call.number(4)) : null;
        if (file != null && file.node != null && call.has("PROT_WRITE")) {
            missMap(task, file.node);
        } else if (file != null && file.node != null && file.isWritable) {
            task.maps.put(start, new Task.Mapping(end, file.node));
        }
    }

    private void protect(Task task, Call call) {
        if (call.has("PROT_WRITE") && !task.maps.isEmpty()) {
            overlapping(task, call.number(0), call.number(0) + call.number(1))
                    .values()
                    .forEach(map -> missMap(task, map.file()));
        }
    }

    private static Map<Long, Task.Mapping> overlapping(Task task, long start, long end) {
        Map.Entry<Long, Task.Mapping> before = task.maps.floorEntry(start);
        return task.maps.subMap(before != null && before.getValue().end() > start ? before.getKey() : start, end);
    }

    /** The final bytes prove nothing here: the file may have been deleted by then, or changed back. */
    private void missMap(Task task, Node file) {
        gaps.miss(
                file.path(),
                "has a writable shared map in " + task.name()
                        + ", and writes to memory cannot be seen; ignore the file if recovery does not need it");
    }

    private void submit(Task task, Call call, String means) {
        for (OpenFile file : task.descriptors.files()) {
            if (call.result().number() > 0 && file.node != null && file.isWritable) {
                gaps.miss(
                        file.node.path(),
                        "was open for writing while " + task.name() + " used " + means
                                + ", whose work cannot be seen; have the program use ordinary calls");
            }
        }
    }
}
