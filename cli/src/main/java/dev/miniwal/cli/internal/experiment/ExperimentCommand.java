package dev.miniwal.cli.internal.experiment;

import dev.miniwal.cli.internal.OutputFile;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.cli.internal.experiment.print.HtmlReport;
import dev.miniwal.cli.internal.experiment.print.JsonReport;
import dev.miniwal.cli.internal.experiment.print.TextReport;
import dev.miniwal.cli.internal.experiment.result.Report;
import dev.miniwal.cli.internal.experiment.result.Speedup;
import dev.miniwal.cli.internal.experiment.result.Study;
import dev.miniwal.cli.internal.experiment.rig.ModelledDisk;
import dev.miniwal.cli.internal.experiment.rig.RealDisk;
import dev.miniwal.cli.internal.experiment.rig.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.simple.SimpleLogger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "experiment",
        header = "Measure one of the segment trade-offs on your disk.",
        description = "Answers one question in about a minute, beside the figures reported for PostgreSQL, and writes a"
                + " page of charts. It works in a new folder, and removes it.",
        sortOptions = false)
public final class ExperimentCommand extends Subcommand {
    /** init-zero also uses four times the size, and 1024 MB is the most there is. */
    private static final int LARGEST_SEGMENT_MEGABYTES = 256;

    private static final Map<String, BiFunction<Testbed, Integer, Experiment>> EXPERIMENTS = Map.of(
            "init-zero", InitZero::new,
            "fallocate", FallocateExperiment::new,
            "preallocate", Preallocate::new,
            "recycle-batch", (testbed, megabytes) -> new RecycleBatch(testbed),
            "recycle", Recycle::new);

    @Parameters(paramLabel = "NAME", description = "init-zero, fallocate, preallocate, recycle-batch or recycle.")
    String name = "";

    @Option(
            names = {"-D", "--directory"},
            paramLabel = "DIR",
            description = "A directory on the disk to measure. The default is the current one.")
    @Nullable
    Path directory;

    @Option(
            names = "--disk",
            paramLabel = "PRESET",
            description = "Use a modelled disk instead: local-nvme, network-ssd, small-cloud-disk or copy-on-write.")
    @Nullable
    String preset;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Measure each variant N times. The default is as often as fits in a minute, and at least 3.")
    @Nullable
    Integer rounds;

    @Option(
            names = "--wal-segsize",
            paramLabel = "MB",
            description = "The segment size, 16 by default. The amounts of log follow it, so smaller is quicker.")
    int segmentMegabytes = 16;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Where to write the page of charts. The default is experiment-NAME.html.")
    @Nullable
    Path file;

    @Option(names = "--json", description = "Print the results as JSON, with every round's figures.")
    boolean json;

    @Override
    public Integer call() throws IOException {
        checkOptions();
        OutputFile page = new OutputFile(file, "the charts");
        // Hundreds of engines start and stop, and their log would drown the progress.
        System.setProperty(SimpleLogger.DEFAULT_LOG_LEVEL_KEY, "off");
        Report report;
        try (Testbed testbed = testbed()) {
            report = measure(choose("experiment", name, EXPERIMENTS).apply(testbed, segmentMegabytes), testbed);
        }
        out().print(json ? JsonReport.of(report) : TextReport.of(report));
        out().flush();
        Path written = Files.writeString(page.orUnused("experiment-" + name, ".html"), HtmlReport.of(report));
        err().println("The charts are in " + written);
        return DONE;
    }

    private void checkOptions() {
        choose("experiment", name, EXPERIMENTS);
        if (preset != null && directory != null) {
            throw wrongUsage("-D names a real disk and --disk a modelled one; give only one");
        }
        if (rounds != null && rounds < 1) {
            throw wrongUsage("--rounds must be at least 1");
        }
        if (segmentMegabytes > LARGEST_SEGMENT_MEGABYTES || !BitUtil.isPowerOfTwo(segmentMegabytes)) {
            throw wrongUsage("--wal-segsize must be a power of two from 1 to " + LARGEST_SEGMENT_MEGABYTES + ", not "
                    + segmentMegabytes);
        }
    }

    private <T> T choose(String kind, String wanted, Map<String, T> choices) {
        T chosen = choices.get(wanted);
        if (chosen == null) {
            throw wrongUsage("there is no " + kind + " \"" + wanted + "\"; choose from "
                    + String.join(", ", new TreeSet<>(choices.keySet())));
        }
        return chosen;
    }

    private Testbed testbed() throws IOException {
        return preset == null
                ? new RealDisk(Objects.requireNonNullElse(directory, Path.of(".")))
                : choose("modelled disk", preset, ModelledDisk.PRESETS).get();
    }

    private Report measure(Experiment experiment, Testbed testbed) {
        testbed.requireSpace(experiment.bytesNeeded());
        List<Study> studies = experiment.studies();
        Rounds series = new Rounds(studies, err());
        if (!testbed.isModelled()) {
            series.warmUp();
        }
        if (rounds != null) {
            series.run(rounds);
        } else if (testbed.isModelled()) {
            // A model has next to no noise for more rounds to even out.
            series.run(Speedup.FEWEST_ROUNDS);
        } else {
            series.fillAMinute();
        }
        return new Report(
                name,
                experiment.question(),
                experiment.answer(),
                experiment.method(),
                testbed.description(),
                testbed.isModelled(),
                series.done(),
                studies,
                experiment.findings(),
                List.copyOf(experiment.notes));
    }
}
