package dev.miniwal.recorder.internal.strace;

import java.io.IOException;

/** Hears what the traced threads do, in the order that strace saw it. */
public interface Listener {
    /** Comes for every call. Other threads' calls may begin and end before this one ends. */
    void began(int thread, Call call);

    void ended(int thread, Call call) throws IOException;

    /** Comes after the parent's call began, and before anything that the child does. */
    void forked(int parent, int child);

    void exited(int thread);
}
