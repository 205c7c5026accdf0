package dev.miniwal.cli.internal.directory;

import static java.util.stream.Collectors.joining;

import dev.miniwal.cli.internal.DirectoryOption;
import dev.miniwal.cli.internal.Progress;
import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.engine.DataDirectory;
import dev.miniwal.engine.DataDirectory.Loss;
import dev.miniwal.storage.spi.SalvagePreview;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "salvage",
        header = "Cut a damaged log so that it opens again.",
        description = "Says what a cut at the last good record would lose. Only with --yes does it cut, and it first"
                + " copies what it removes. If salvage is cut short, run it again.",
        sortOptions = false)
public final class SalvageCommand extends Subcommand {
    @Mixin
    DirectoryOption directory = new DirectoryOption();

    @Option(names = "--yes", description = "Cut the log, and give up every commit past the cut.")
    boolean confirmed;

    @Override
    public Integer call() {
        DataDirectory data = DataDirectory.at(directory.path());
        Progress progress = new Progress(err());
        Optional<SalvagePreview.Report> loss = SalvagePreview.of(directory.path(), progress);
        if (confirmed) {
            data.salvage(progress);
        }
        if (loss.isEmpty()) {
            out().println(data.control()
                    .salvagedAt()
                    .map(cut -> "The log is already cut at " + cut + ". The next start recovers up to there.")
                    .orElse("The log is not damaged, so there is nothing to salvage."));
            return DONE;
        }
        describe(loss.get());
        if (!confirmed) {
            throw new Refusal("nothing was changed. Restore the damaged file if you have a copy, or else add --yes");
        }
        out().println("The log is cut. The next start recovers up to there.");
        return DONE;
    }

    private void describe(SalvagePreview.Report report) {
        Loss loss = report.loss();
        out().println("Damage:    " + loss.damage());
        out().println("Cut at:    " + loss.cutAt());
        out().println("Loss:      " + count(loss.lostCommits(), "intact commit")
                + " past the cut, and any that the damage hides");
        list("Tables:    ", report.quarantined(), " is ahead of the cut, and may have lost older rows too");
        list("Files:     ", report.unnamed(), " would belong to no table, and be moved to salvaged/");
        list("Segments:  ", loss.segments(), "");
        out().println("Copies in: " + loss.keptIn());
        if (!report.quarantined().isEmpty()) {
            out().println("A table that is ahead of the cut gives an error until it is dropped or truncated.");
            out().println("To read what is left of it, set salvaged_rows to committed or all.");
        }
    }

    private void list(String heading, List<String> names, String remark) {
        String lines = names.stream().map(name -> name + remark).collect(joining("\n" + " ".repeat(heading.length())));
        out().println(heading + (names.isEmpty() ? "none" : lines));
    }
}
