package dev.miniwal.archive.spi.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.host.spi.TextFiles;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.format.LogLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A timeline and its ancestors. Every recovery from an archive forks the log, so that what it abandons keeps its
 * names. The history file has a line for each ancestor: its number, the LSN at which it was left, and why.
 */
public record TimelineHistory(int timeline, List<Ancestor> ancestors) {
    /** It owns the log below {@code endLsn}, from where the ancestor before it ended. */
    public record Ancestor(int timeline, long endLsn, String reason) {}

    public static final String SUFFIX = ".history";

    private static final Pattern FILE_NAME = Pattern.compile("[0-9A-F]{8}" + Pattern.quote(SUFFIX));
    private static final Pattern LINE = Pattern.compile("(\\d{1,9})\\s+(\\p{XDigit}{1,8}/\\p{XDigit}{1,8})\\s*(.*)");

    public static boolean isFileName(String name) {
        return FILE_NAME.matcher(name).matches();
    }

    public static String fileName(int timeline) {
        return HexFormat.of().withUpperCase().toHexDigits(timeline) + SUFFIX;
    }

    public static TimelineHistory parse(int timeline, byte[] file) {
        List<Ancestor> ancestors = new ArrayList<>();
        List<String> lines = TextFiles.decode(file, fileName(timeline))
                .lines()
                .map(String::strip)
                .toList();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1);
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            Matcher fields = LINE.matcher(line);
            int parent = fields.matches() ? Integer.parseInt(fields.group(1)) : 0;
            if (parent >= timeline
                    || parent
                            <= (ancestors.isEmpty()
                                    ? 0
                                    : ancestors.get(ancestors.size() - 1).timeline())) {
                throw new WalException(fileName(timeline) + ", line " + number
                        + ": expected an earlier timeline, in ascending order, and an LSN");
            }
            ancestors.add(new Ancestor(parent, Lsn.parse(fields.group(2)).value(), fields.group(3)));
        }
        return new TimelineHistory(timeline, List.copyOf(ancestors));
    }

    public byte[] encode() {
        return ancestors.stream()
                .map(ancestor ->
                        ancestor.timeline() + "\t" + Lsn.format(ancestor.endLsn()) + "\t" + ancestor.reason() + "\n")
                .collect(Collectors.joining("\n"))
                .getBytes(UTF_8);
    }

    /** Where this timeline's own log begins. */
    public long beginLsn() {
        return ancestors.isEmpty() ? 0 : ancestors.get(ancestors.size() - 1).endLsn();
    }

    /** Where a timeline's part of this history ends: 0 if it has none, and never for the last. */
    public long endOf(int other) {
        return other == timeline
                ? Long.MAX_VALUE
                : ancestors.stream()
                        .filter(ancestor -> ancestor.timeline() == other)
                        .mapToLong(Ancestor::endLsn)
                        .findFirst()
                        .orElse(0);
    }

    /** The timeline that owns the byte at a position. */
    public int timelineAt(long lsn) {
        return ancestors.stream()
                .filter(ancestor -> lsn < ancestor.endLsn())
                .mapToInt(Ancestor::timeline)
                .findFirst()
                .orElse(timeline);
    }

    /** The timelines with a part in a segment, newest first. Each one's file begins with a copy of its parent's part. */
    public List<Integer> timelinesIn(long segment, LogLayout layout) {
        int oldest = timelineAt(layout.segmentStart(segment));
        int newest = timelineAt(layout.segmentStart(segment + 1) - 1);
        return Stream.concat(ancestors.stream().map(Ancestor::timeline), Stream.of(timeline))
                .filter(each -> each >= oldest && each <= newest)
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    /** The history of a new timeline that leaves this one's path at a position. */
    public TimelineHistory fork(int child, long lsn, String reason) {
        Stream<Ancestor> passed = ancestors.stream().filter(ancestor -> ancestor.endLsn() < lsn);
        return new TimelineHistory(
                child,
                Stream.concat(passed, Stream.of(new Ancestor(timelineAt(lsn - 1), lsn, reason)))
                        .toList());
    }

    /** The history of this timeline or of one of its ancestors, if it is one. */
    public Optional<TimelineHistory> upTo(int other) {
        return endOf(other) == 0
                ? Optional.empty()
                : Optional.of(new TimelineHistory(
                        other,
                        ancestors.stream()
                                .filter(ancestor -> ancestor.timeline() < other)
                                .toList()));
    }
}
