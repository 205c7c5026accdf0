package dev.miniwal.tests.kernel.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The guest program's side: it finds its disks here, and sends the lines that the test reads as {@link Reports}. */
public final class Inside {
    static final String READY_FOR_CUT = "ready for the cut";

    private Inside() {}

    /** Returns the mount points. From now on, an exception on any thread ends the guest and so fails the test. */
    public static List<Path> begin(String[] arguments) {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        return Stream.of(arguments).map(Path::of).toList();
    }

    /** Says something about a disk, in place of whatever was said before on that topic. */
    public static void report(Path disk, String topic, Object value) {
        send(disk.getFileName() + " " + topic, value);
    }

    /** Never returns, so that nothing is closed or unmounted. */
    public static void awaitPowerCut() {
        send(READY_FOR_CUT, true);
        while (true) {
            LockSupport.park();
        }
    }

    private static void send(String key, Object value) {
        byte[] line = (key + "=" + value + "\n").getBytes(UTF_8);
        System.out.write(line, 0, line.length);
        System.out.flush();
    }
}
