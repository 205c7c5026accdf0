package dev.miniwal.cli.internal.experiment.print;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.miniwal.cli.internal.experiment.result.Finding;
import dev.miniwal.cli.internal.experiment.result.Report;
import dev.miniwal.cli.internal.experiment.result.Study;
import dev.miniwal.cli.internal.experiment.result.Variant;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;

/** A report as one page that needs no other file and no script. */
public final class HtmlReport {
    private final Markup page = new Markup();

    private HtmlReport() {}

    public static String of(Report report) throws IOException {
        HtmlReport html = new HtmlReport();
        html.head(report);
        report.findings().forEach(finding -> html.finding(finding, report.modelled()));
        report.studies().forEach(study -> html.study(study, report.modelled()));
        try (InputStream style = requireNonNull(HtmlReport.class.getResourceAsStream("report.css"))) {
            return "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<style>\n"
                    + new String(style.readAllBytes(), UTF_8) + "</style>\n" + html.page + "</html>\n";
        }
    }

    private void head(Report report) {
        page.add("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">");
        page.add("<title>miniwal experiment %s</title>", report.name());
        page.add("<header><code>miniwal experiment %s</code><h1>%s</h1>", report.name(), report.question());
        page.add("<p class=\"answer\">%s</p>", report.answer());
        page.add("<p class=\"disk\">%s</p><p>%s</p>", report.disk(), report.method());
        page.add("<p class=\"quiet\">%s In the charts, a bar is a median and a dot is one round.</p>", report.legend());
        report.notes().forEach(note -> page.add("<p class=\"note\">%s</p>", note));
        page.add("</header>");
    }

    private void finding(Finding finding, boolean modelled) {
        page.add(
                "<article><div><h3>%s</h3><span class=\"verdict %s\">%s</span></div>",
                finding.topic(),
                finding.verdict().name().toLowerCase(Locale.ROOT),
                finding.verdict().words());
        page.add("<dl><dt>PostgreSQL<dd>%s", finding.reported());
        page.add("<dt>%s<dd><b>%s</b>", modelled ? "Modelled" : "Measured", finding.ours());
        page.add("<dt>Why<dd>%s</dl></article>", finding.why());
    }

    private void study(Study study, boolean modelled) {
        page.add(
                "<section><h2>%s <small>%s</small></h2><div class=\"charts\">",
                study.title(), modelled ? "modelled" : "");
        study.metrics().forEach(metric -> BarChart.draw(page, study, metric));
        page.add("</div>");
        LatencyChart.draw(page, study);
        page.add("<details><summary>As a table</summary><table><tr><td>");
        study.metrics().forEach(metric -> page.add("<th>%s <small>%s</small>", metric.label(), metric.unit()));
        for (Variant variant : study.variants()) {
            page.add("<tr><th>%s", variant.label());
            study.metrics().forEach(metric -> page.add("<td>%s", variant.spread(metric)));
        }
        page.add("</table></details></section>");
    }
}
