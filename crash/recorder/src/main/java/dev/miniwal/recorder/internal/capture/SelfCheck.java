package dev.miniwal.recorder.internal.capture;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.recorder.internal.format.RecordingFile;
import dev.miniwal.recorder.internal.kernel.Imports;
import dev.miniwal.recorder.internal.kernel.Kernel;
import dev.miniwal.recorder.internal.kernel.Scope;
import dev.miniwal.recorder.internal.os.Directories;
import dev.miniwal.recorder.internal.replay.Player;
import dev.miniwal.recorder.internal.replay.Step;
import dev.miniwal.recorder.model.RecordingException;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.spi.Data;
import dev.miniwal.simdisk.spi.InodeDisk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Plays a new recording to its end, and holds the result against the real directory. */
final class SelfCheck {
    private static final int MOST_TOLD = 8;
    private static final int CHUNK = 1 << 16;

    /** The steps after which all is synced, since old versions of files are of no use here. */
    private static final int SYNC_INTERVAL = 1024;

    private final Scope scope;
    private final Kernel kernel;
    private final Player player;
    private final Map<String, String> problems;
    private final Set<Long> compared = new HashSet<>();
    private final ByteBuffer expected = ByteBuffer.allocate(CHUNK);
    private long printed;

    SelfCheck(RecordingFile file, Scope scope, Kernel kernel) {
        this.scope = scope;
        this.kernel = kernel;
        this.player = new Player(file, Profile.COW);
        this.problems = new LinkedHashMap<>(kernel.gaps().missed());
    }

    void require(long outputLength) throws IOException {
        player.play(step -> {
            printed += step.event() instanceof Event.Output ? step.data().size() : 0;
            if (step.number() % SYNC_INTERVAL == 0) {
                player.disk().syncEverything(step.number());
            }
        });
        compareDirectory(scope.directory(), InodeDisk.ROOT);
        for (Imports.Guess guess : kernel.guesses()) {
            Data data = player.join(guess.data());
            if (!compared.contains(guess.inode())
                    || player.disk()
                                    .content(guess.inode())
                                    .slice(guess.offset(), data.size())
                                    .fingerprint()
                            != data.fingerprint()) {
                problems.putIfAbsent(
                        guess.path(),
                        "was copied from a new file that is not recorded, and changed again; record a directory that holds both");
            }
        }
        if (printed != outputLength) {
            problems.putIfAbsent(
                    "the output",
                    "has " + outputLength + " bytes, and " + printed
                            + " were seen. The likely cause is vmsplice, tee or io_uring");
        }
        if (!problems.isEmpty()) {
            throw new RecordingException(report());
        }
    }

    private String report() {
        StringBuilder report = new StringBuilder(
                "nothing was recorded, because some changes to " + scope.directory() + " were missed:");
        problems.entrySet().stream()
                .limit(MOST_TOLD)
                .forEach(problem -> report.append("\n  ")
                        .append(Step.printable(problem.getKey() + " " + problem.getValue()))
                        .append('.'));
        return report
                + (problems.size() > MOST_TOLD
                        ? "\n  So it is with " + (problems.size() - MOST_TOLD) + " more files."
                        : "");
    }

    private void compareDirectory(Path directory, long inode) throws IOException {
        Map<String, Long> entries = player.disk().list(inode);
        for (Path real : Directories.list(directory)) {
            Long child = entries.remove(real.getFileName().toString());
            BasicFileAttributes stat = Files.readAttributes(real, BasicFileAttributes.class, NOFOLLOW_LINKS);
            if (child != null) {
                compare(real, stat, requireNonNull(player.inodes().get(child)));
            } else if (scope.recorded(real) != null && !stat.isOther()) {
                differs(real, "exists, but not in the recording");
            }
        }
        entries.keySet().forEach(name -> differs(directory.resolve(name), "is gone, but not from the recording"));
    }

    private void compare(Path real, BasicFileAttributes stat, Event.Create made) throws IOException {
        if (made.type() == Event.Type.DIRECTORY && stat.isDirectory()) {
            compareDirectory(real, made.inode());
        } else if (made.type() == Event.Type.FILE && stat.isRegularFile()) {
            compared.add(made.inode());
            compareBytes(real, player.disk().content(made.inode()));
        } else if (!stat.isSymbolicLink() || !Files.readSymbolicLink(real).equals(Path.of(made.target()))) {
            differs(real, "is not the file that the recording has there");
        }
    }

    private void compareBytes(Path real, Data data) throws IOException {
        try (InputStream file = Files.newInputStream(real)) {
            for (long position = 0; position <= data.size(); position += CHUNK) {
                data.slice(position, CHUNK).copyTo(expected.clear());
                int mismatch = expected.flip().mismatch(ByteBuffer.wrap(file.readNBytes(CHUNK)));
                if (mismatch >= 0) {
                    differs(real, "differs from the recording at byte " + (position + mismatch));
                    return;
                }
            }
        }
    }

    private void differs(Path real, String how) {
        String path = "/" + scope.directory().relativize(real);
        problems.putIfAbsent(
                path, how + ". The likely cause is " + kernel.gaps().likelyCause(path));
    }
}
