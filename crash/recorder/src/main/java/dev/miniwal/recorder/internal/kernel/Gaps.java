package dev.miniwal.recorder.internal.kernel;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** What the trace could not show. */
public final class Gaps {
    private final Map<String, String> missed = new LinkedHashMap<>();
    private final Map<String, String> doubts = new HashMap<>();
    private String generalDoubt = "a process that the command did not start";

    /** The recording lacks something, even if the directory should come out right in the end. */
    void miss(String path, String why) {
        missed.putIfAbsent(path, why);
    }

    /** The recording may be wrong about a file. The comparison at the end will tell. */
    void doubt(String path, String cause) {
        doubts.put(path, cause);
    }

    void doubtAll(String cause) {
        generalDoubt = cause;
    }

    /** For each file that is known to have missed something, why. */
    public Map<String, String> missed() {
        return missed;
    }

    public String likelyCause(String path) {
        return doubts.getOrDefault(path, generalDoubt);
    }
}
