package dev.miniwal.cli.internal.experiment.print;

import static java.util.stream.Collectors.joining;

import dev.miniwal.cli.internal.experiment.result.Finding;
import dev.miniwal.cli.internal.experiment.result.Metric;
import dev.miniwal.cli.internal.experiment.result.Report;
import dev.miniwal.cli.internal.experiment.result.Study;
import dev.miniwal.cli.internal.experiment.result.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A report for a terminal. */
public final class TextReport {
    private static final int LINE_WIDTH = 100;

    private final StringBuilder text = new StringBuilder();

    private TextReport() {}

    public static String of(Report report) {
        TextReport page = new TextReport();
        page.paragraph("", report.name() + ": " + report.question());
        page.paragraph("", report.answer());
        page.text.append('\n');
        page.field("Disk", report.disk());
        page.field("Method", report.method());
        page.field("Figures", report.legend());
        report.notes().forEach(note -> page.field("Note", note));
        report.studies().forEach(page::table);
        report.findings().forEach(finding -> page.finding(finding, report.modelled()));
        return page.text.toString();
    }

    private void table(Study study) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(row("", study, Metric::label));
        rows.add(row("", study, Metric::unit));
        for (Variant variant : study.variants()) {
            rows.add(
                    row(variant.label(), study, metric -> variant.spread(metric).toString()));
        }
        text.append('\n').append(study.title()).append('\n');
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                String format = "  %" + (column == 0 ? "-" : "") + width(rows, column) + "s";
                text.append(String.format(format, row.get(column)));
            }
            text.append('\n');
        }
    }

    private static List<String> row(String first, Study study, Function<Metric, String> cell) {
        return Stream.concat(Stream.of(first), study.metrics().stream().map(cell))
                .toList();
    }

    private static int width(List<List<String>> rows, int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
    }

    private void finding(Finding finding, boolean modelled) {
        text.append('\n').append(finding.topic()).append('\n');
        field("PostgreSQL", finding.reported());
        field(modelled ? "Modelled" : "Measured", finding.ours());
        field("Verdict", finding.verdict().words() + ".");
        field("Why", finding.why());
    }

    private void field(String name, String words) {
        paragraph(String.format("  %-12s", name), words);
    }

    /** Breaks lines between words, and indents them to stand under the first. */
    private void paragraph(String lead, String words) {
        Pattern line = Pattern.compile("\\S.{0," + (LINE_WIDTH - lead.length() - 1) + "}(?= |$)|\\S+");
        text.append(line.matcher(words)
                .results()
                .map(MatchResult::group)
                .collect(joining("\n" + " ".repeat(lead.length()), lead, "\n")));
    }
}
