package dev.miniwal.recorder.internal.os;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.miniwal.recorder.model.RecordingException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the processes that one of our children has started, even if they have left their parent, and ends them. */
public final class Processes {
    private Processes() {}

    public static void requireLinux(String system) {
        if (!system.equals("Linux")) {
            throw new RecordingException(
                    "recordings need Linux, and this is " + system + "; use a container or a virtual machine");
        }
    }

    public static void killTracedBy(Process tracer) {
        killAll("\nTracerPid:\t" + tracer.pid() + "\n");
    }

    public static void killSessionOf(Process leader) {
        killAll("\nNSsid:\t" + leader.pid() + "\n");
    }

    /** A process may fork while the others are being killed, so this goes on until it meets no new one. */
    private static void killAll(String statusLine) {
        Set<ProcessHandle> killed = new HashSet<>();
        List<ProcessHandle> found;
        do {
            found = ProcessHandle.allProcesses()
                    .filter(process -> status(Long.toString(process.pid())).contains(statusLine))
                    .toList();
            found.forEach(ProcessHandle::destroyForcibly);
        } while (killed.addAll(found));
    }

    /** The mask that this JVM's children start with. */
    public static int umask() {
        Matcher line = Pattern.compile("\nUmask:\t(\\d+)").matcher(status("self"));
        return Integer.parseInt(line.find() ? line.group(1) : "022", 8);
    }

    private static String status(String process) {
        try (InputStream status = new FileInputStream("/proc/" + process + "/status")) {
            return new String(status.readAllBytes(), US_ASCII);
        } catch (IOException ended) {
            return "";
        }
    }
}
