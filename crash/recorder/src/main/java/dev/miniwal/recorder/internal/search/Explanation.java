package dev.miniwal.recorder.internal.search;

import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.recorder.internal.replay.Step;
import dev.miniwal.recorder.internal.replay.Timeline;
import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Profile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts a failing state into words: when the power was cut, what that undid, who had done it, and the sync that it lacked. */
public final class Explanation {
    private static final int MOST_TOLD = 6;

    private final Timeline timeline;
    private final Profile profile;
    private final int cut;

    /** What must be synced to save an operation. Data is saved through its file, and a name through its directory. */
    private record Need(long inode, String path) {}

    public Explanation(Timeline timeline, Profile profile, int cut) {
        this.timeline = timeline;
        this.profile = profile;
        this.cut = cut;
    }

    public List<String> of(List<Loss> losses) {
        List<String> lines = new ArrayList<>();
        lines.add(
                cut == 0
                        ? "The power was cut before the first operation."
                        : "The power was cut after " + timeline.step(cut) + ", of "
                                + timeline.steps().size() + " operations.");
        timeline.steps().subList(0, Math.max(0, cut - 1)).stream()
                .filter(step -> step.event() instanceof Event.Output)
                .reduce((earlier, later) -> later)
                .filter(step -> !(timeline.step(cut).event() instanceof Event.Output))
                .ifPresent(step -> lines.add("The last output was " + step + "."));
        if (losses.isEmpty()) {
            lines.add("Nothing was lost, so no sync would help: a kill at that moment breaks the check too.");
            return lines;
        }
        lines.add(
                losses.size() == 1
                        ? "One lost operation is enough:"
                        : "It takes " + losses.size() + " lost operations:");
        Map<List<Object>, List<Loss>> alike = new LinkedHashMap<>();
        for (Loss loss : losses) {
            alike.computeIfAbsent(
                            List.of(needOf(stepOf(loss)).inode(), stepOf(loss).process()), key -> new ArrayList<>())
                    .add(loss);
        }
        alike.values().stream().limit(MOST_TOLD).forEach(group -> tell(group, lines));
        if (alike.size() > MOST_TOLD) {
            lines.add("  And changes to " + (alike.size() - MOST_TOLD) + " more files and directories.");
        }
        return lines;
    }

    private void tell(List<Loss> group, List<String> lines) {
        for (Loss loss : group.subList(0, Math.min(group.size(), MOST_TOLD))) {
            lines.add("  " + stepOf(loss) + (loss.kind() == Loss.Kind.TORN ? ", torn" : "") + ", by "
                    + Step.printable(stepOf(loss).process()));
        }
        if (group.size() > MOST_TOLD) {
            lines.add("  and " + (group.size() - MOST_TOLD) + " more like it");
        }
        Step last = stepOf(group.get(group.size() - 1));
        lines.add("    " + (group.size() == 1 ? "It" : "They") + " needed a sync of "
                + Step.printable(needOf(last).path()) + ". " + fateOfSync(last));
    }

    private String fateOfSync(Step lost) {
        Step overlapping = null;
        for (Step later :
                timeline.steps().subList(lost.number(), timeline.steps().size())) {
            if (!(later.event() instanceof Event.Sync sync) || !wouldSave(sync, lost)) {
                continue;
            }
            String which = "#" + later.number() + ", by " + Step.printable(later.process());
            if (sync.horizon() < lost.number()) {
                overlapping = later;
            } else if (timeline.isRemoved(later)) {
                return "That was " + which + ", which was left out.";
            } else if (sync.method() == Event.Method.FAILED) {
                return "That was " + which + ", which failed.";
            } else if (overlapping == null) {
                return "The next was " + which + ", and the cut came first.";
            }
        }
        return overlapping == null ? "None ever came." : "#" + overlapping.number() + " had begun before it finished.";
    }

    private boolean wouldSave(Event.Sync sync, Step lost) {
        long needed = needOf(lost).inode();
        return switch (sync.method()) {
            case EVERYTHING -> true;
            case O_SYNC, O_DSYNC -> sync.inode() == needed && sync.horizon() == lost.number();
            case FSYNC, FDATASYNC, FAILED ->
                sync.inode() == needed
                        || (lost.event() instanceof Event.Rename rename
                                && sync.inode() == rename.from().directory())
                        || (profile != Profile.STRICT
                                && timeline.isDirectory(needed)
                                && timeline.isDirectory(sync.inode()));
        };
    }

    private Step stepOf(Loss loss) {
        return timeline.step(loss.operation().number());
    }

    private static Need needOf(Step step) {
        Event event = step.event();
        Event.Name name = event instanceof Event.Create create
                ? create.name()
                : event instanceof Event.Link link
                        ? link.name()
                        : event instanceof Event.Delete delete
                                ? delete.name()
                                : event instanceof Event.Rename rename ? rename.to() : null;
        return name == null
                ? new Need(event.inode(), step.operation().path())
                : new Need(name.directory(), "the directory " + name.directoryPath());
    }
}
