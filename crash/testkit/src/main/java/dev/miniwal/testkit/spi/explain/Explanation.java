package dev.miniwal.testkit.spi.explain;

import static java.util.Objects.requireNonNull;

import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Operation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Puts the losses of a cut into words: each operation, the line that issued it, and the sync that it needed. */
public final class Explanation {
    private static final int MOST_TOLD = 4;

    private final Cut cut;

    private final Function<Operation, String> places;

    private Explanation(Cut cut, Function<Operation, String> places) {
        this.cut = cut;
        this.places = places;
    }

    /** A few lines for each loss. The writes to one file count as one loss, and so do the names of one directory. */
    public static List<String> of(Cut cut) {
        return of(cut, Explanation::placeOf);
    }

    /** The same, for a caller that knows more of where each operation came from. */
    public static List<String> of(Cut cut, Function<Operation, String> places) {
        Map<String, List<Loss>> bySync = new LinkedHashMap<>();
        for (Loss loss : cut.losses()) {
            bySync.computeIfAbsent(toSync(loss.operation()), path -> new ArrayList<>())
                    .add(loss);
        }
        List<String> lines = new ArrayList<>();
        bySync.values().stream()
                .limit(MOST_TOLD)
                .forEach(group -> lines.addAll(new Explanation(cut, places).tell(group)));
        if (bySync.size() > MOST_TOLD) {
            lines.add("It also undid changes to " + (bySync.size() - MOST_TOLD) + " more files and directories.");
        }
        return lines;
    }

    private List<String> tell(List<Loss> group) {
        Loss first = group.get(0);
        Operation lost = first.operation();
        String verb = first.kind() == Loss.Kind.TORN ? "tore" : "undid";
        String others = group.size() == 1 ? "" : ", and " + (group.size() - 1) + " more like it";
        List<String> lines = new ArrayList<>(List.of(
                "The power cut " + verb + " #" + lost.number() + ", " + lost.describe() + others + ".",
                "  Issued by " + places.apply(lost) + ".",
                "  " + missingSync(lost, first.kind())));
        hastyRename(lost)
                .ifPresent(rename -> lines.add("  Unsynced, it was renamed to " + rename.target() + " by #"
                        + rename.number() + ", in " + places.apply(rename) + "."));
        return lines;
    }

    /** The rename that gave a file a new name while the lost change to its content had no sync. */
    private Optional<Operation> hastyRename(Operation lost) {
        if (!toSync(lost).equals(lost.path()) || !syncsAfter(lost).isEmpty()) {
            return Optional.empty();
        }
        return cut.trace().stream()
                .filter(later -> later.number() > lost.number() && later.path().equals(lost.path()))
                .filter(later -> later.kind() == Operation.Kind.RENAME && later.error() == null)
                .findFirst();
    }

    private String missingSync(Operation lost, Loss.Kind kind) {
        String needed = "It needed a sync of " + toSync(lost);
        List<Operation> syncs = syncsAfter(lost);
        Optional<Operation> failed =
                syncs.stream().filter(sync -> sync.error() != null).findFirst();
        if (failed.isEmpty()) {
            return syncs.isEmpty()
                    ? needed + ", and none came before the cut."
                    : needed + ", and #" + syncs.get(0).number() + " was already under way.";
        }
        Operation sync = failed.get();
        String which = needed + ". That was #" + sync.number() + ", by " + places.apply(sync);
        if (kind == Loss.Kind.SYNC_FAILED) {
            return which + ". It failed, and the " + (lost.kind() == Operation.Kind.WRITE ? "data" : "name")
                    + " was not written again.";
        } else if (String.valueOf(sync.error()).startsWith("ignored")) {
            return which + ". It was " + sync.error() + ".";
        }
        return which
                + (sync.number() == cut.lastOperation() ? ", and the cut came first." : ", and it did not finish.");
    }

    /** Follows a file through its renames, since a sync goes by the name of the moment. */
    private List<Operation> syncsAfter(Operation lost) {
        List<Operation> syncs = new ArrayList<>();
        String path = toSync(lost);
        for (Operation later : cut.trace()) {
            if (later.number() > lost.number() && later.path().equals(path)) {
                if (later.kind() == Operation.Kind.SYNC || later.kind() == Operation.Kind.DATASYNC) {
                    syncs.add(later);
                } else if (later.kind() == Operation.Kind.RENAME && later.error() == null) {
                    path = requireNonNull(later.target());
                }
            }
        }
        return syncs;
    }

    /** Data is made durable through its file, and a name through its directory. */
    private static String toSync(Operation operation) {
        String path = Objects.requireNonNullElse(operation.target(), operation.path());
        return switch (operation.kind()) {
            case CREATE, MKDIR, RENAME, DELETE -> path.substring(0, Math.max(1, path.lastIndexOf('/')));
            default -> path;
        };
    }

    /** The method and source line that issued an operation. */
    public static String placeOf(Operation operation) {
        StackTraceElement caller = operation.caller();
        return caller == null ? "an unrecorded caller" : placeOf(caller);
    }

    public static String placeOf(StackTraceElement caller) {
        String type = caller.getClassName().substring(caller.getClassName().lastIndexOf('.') + 1);
        String method = caller.getMethodName().replaceFirst("^lambda\\$(.+)\\$\\d+$", "$1");
        return type + "." + method + " (" + caller.getFileName() + ":" + caller.getLineNumber() + ")";
    }
}
