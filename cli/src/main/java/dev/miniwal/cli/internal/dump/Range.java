package dev.miniwal.cli.internal.dump;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.engine.DataDirectory;
import dev.miniwal.engine.spi.DataDirectories;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.read.PageCursor;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The arguments that say which log to read, from where and up to where. */
final class Range {
    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "STARTSEG",
            description = "The segment to read, by name or path. Without one: the whole log.")
    @Nullable
    Path firstSegment;

    @Parameters(index = "1", arity = "0..1", paramLabel = "ENDSEG", description = "Read on up to this segment.")
    @Nullable
    Path lastSegment;

    @Option(
            names = {"-p", "--path", "-D"},
            paramLabel = "DIR",
            description = "A data directory, or a directory of segments. Default: the current one.")
    Path path = Path.of(".");

    @Option(
            names = {"-s", "--start"},
            paramLabel = "LSN",
            converter = LsnConverter.class,
            description = "Start at the first record at or after LSN.")
    @Nullable
    Lsn start;

    @Option(
            names = {"-e", "--end"},
            paramLabel = "LSN",
            converter = LsnConverter.class,
            description = "Stop after the last record that ends by LSN.")
    @Nullable
    Lsn end;

    @Option(
            names = {"-t", "--timeline"},
            paramLabel = "TLI",
            description = "The timeline to read. Default: that of STARTSEG, or else the oldest.")
    @Nullable
    Integer timeline;

    static final class LsnConverter implements ITypeConverter<Lsn> {
        @Override
        public Lsn convert(String text) {
            try {
                Lsn lsn = Lsn.parse(text);
                if (lsn.value() < 0) {
                    throw new TypeConversionException(text + " is beyond the end of any log");
                }
                return lsn;
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }

    /** The directory that holds the segments. */
    Path directory() {
        Path parent = firstSegment == null ? null : firstSegment.getParent();
        Path given = parent == null ? path : path.resolve(parent).normalize();
        return Files.isDirectory(given.resolve("pg_wal")) ? given.resolve("pg_wal") : given;
    }

    /** The data directory of ours that the segments belong to, if there is one. */
    Optional<DataDirectory> owner() {
        Path segments = directory().toAbsolutePath().normalize();
        return Optional.ofNullable(segments.getParent())
                .map(DataFiles::new)
                .filter(files -> files.wal().equals(segments) && Files.exists(files.control()))
                .filter(files -> !DataDirectories.recoversFromArchive(files.root()))
                .map(files -> DataDirectory.at(files.root()));
    }

    boolean hasStart() {
        return start != null || firstSegment != null;
    }

    /** Learns the segment size and the release from the first segment that has been written to. */
    LogIdentity identify(SegmentSource source) {
        List<String> candidates = source.fileNames().stream()
                .filter(LogLayout::isSegmentName)
                .filter(name -> firstSegment == null || name.equals(nameOf(firstSegment)))
                .filter(name -> firstSegment != null || timeline == null || LogLayout.timelineOf(name) == timeline)
                .toList();
        String wanted = firstSegment != null
                ? "segment " + nameOf(firstSegment)
                : "segment" + (timeline == null ? "" : " of timeline " + timeline);
        if (candidates.isEmpty()) {
            throw new Refusal("there is no " + wanted + " in \"" + directory() + "\"; -p names the directory");
        }
        return candidates.stream()
                .map(name -> PageCursor.identify(source, name))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow(() -> new Refusal(directory().resolve(candidates.get(0))
                        + " does not start with a log page of miniwal or of PostgreSQL 15 to 18"));
    }

    long startLsn(SegmentSource source, LogIdentity identity) {
        if (start != null) {
            return start.value();
        }
        long segment = firstSegment == null
                ? identity.segmentsAmong(source.fileNames()).get(0)
                : identity.layout().segmentOf(nameOf(firstSegment));
        return identity.layout().segmentStart(segment);
    }

    /** As with {@code pg_waldump}, one segment named alone is also the last. */
    long endLsn(LogLayout layout) {
        Path last = lastSegment == null ? firstSegment : lastSegment;
        if (end != null) {
            return end.value();
        }
        return last == null ? Long.MAX_VALUE : layout.segmentStart(layout.segmentOf(nameOf(last)) + 1);
    }

    private static String nameOf(Path segment) {
        String name = Objects.toString(segment.getFileName(), "").toUpperCase(Locale.ROOT);
        if (!LogLayout.isSegmentName(name)) {
            throw new Refusal('"' + segment.toString() + "\" is not the name of a segment, which is 24 hex digits"
                    + (Files.isDirectory(segment) ? "; put -p before a directory" : ""));
        }
        return name;
    }
}
