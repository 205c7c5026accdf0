package dev.miniwal.recorder.internal.kernel;

import dev.miniwal.recorder.internal.strace.Call;
import java.io.IOException;

/** Takes in one system call that has succeeded. */
interface Handler {
    void take(Task task, Call call) throws IOException;
}
