package dev.miniwal.recorder.internal.os;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.miniwal.recorder.model.RecordingException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the processes that one of our children has started, even if they have left their parent, and ends them. */
public final class Processes {
    private static final Pattern UMASK = Pattern.compile("\nUmask:\t(\\d+)");

    /** In {@code stat}, the fields after the name are the state, the parent, the group and then the session. */
    private static final int SESSION = 3;

    private Processes() {}

    public static void requireLinux(String system) {
        if (!system.equals("Linux")) {
            throw new RecordingException(
                    "recordings need Linux, and this is " + system + "; use a container or a virtual machine");
        }
    }

    public static void killTracedBy(Process tracer) {
        killAll(process -> read(process, "status").contains("\nTracerPid:\t" + tracer.pid() + "\n"));
    }

    public static void killSessionOf(Process leader) {
        String session = Long.toString(leader.pid());
        killAll(process -> {
            String stat = read(process, "stat");
            return !stat.isEmpty()
                    && stat.substring(stat.lastIndexOf(')') + 2)
                            .split(" ", SESSION + 2)[SESSION]
                            .equals(session);
        });
    }

    /** A process may fork while the others are being killed, so this goes on until it meets no new one. */
    private static void killAll(Predicate<String> isOurs) {
        Set<String> killed = new HashSet<>();
        List<String> found;
        do {
            found = Stream.of(requireNonNull(new File("/proc").list()))
                    .filter(name -> Character.isDigit(name.charAt(0)))
                    .filter(isOurs)
                    .toList();
            found.forEach(
                    process -> ProcessHandle.of(Long.parseLong(process)).ifPresent(ProcessHandle::destroyForcibly));
        } while (killed.addAll(found));
    }

    /** The mask that this JVM's children start with. */
    public static int umask() {
        Matcher line = UMASK.matcher(read("self", "status"));
        return Integer.parseInt(line.find() ? line.group(1) : "022", 8);
    }

    private static String read(String process, String file) {
        try (InputStream in = new FileInputStream("/proc/" + process + "/" + file)) {
            return new String(in.readNBytes(1024), US_ASCII);
        } catch (IOException ended) {
            return "";
        }
    }
}
