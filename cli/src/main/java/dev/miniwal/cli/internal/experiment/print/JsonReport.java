package dev.miniwal.cli.internal.experiment.print;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.miniwal.cli.internal.experiment.result.Finding;
import dev.miniwal.cli.internal.experiment.result.Metric;
import dev.miniwal.cli.internal.experiment.result.Report;
import dev.miniwal.cli.internal.experiment.result.Spread;
import dev.miniwal.cli.internal.experiment.result.Study;
import dev.miniwal.cli.internal.experiment.result.Timeline;
import dev.miniwal.cli.internal.experiment.result.Variant;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;

/** A report as one JSON object on one line. */
public final class JsonReport {
    private final JsonGenerator json;

    private JsonReport(JsonGenerator json) {
        this.json = json;
    }

    public static String of(Report report) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            new JsonReport(json).write(report);
        }
        return text + "\n";
    }

    private void write(Report report) throws IOException {
        json.writeStartObject();
        json.writeStringField("experiment", report.name());
        json.writeStringField("question", report.question());
        json.writeStringField("answer", report.answer());
        json.writeStringField("method", report.method());
        json.writeStringField("disk", report.disk());
        json.writeBooleanField("modelled", report.modelled());
        json.writeNumberField("rounds", report.rounds());
        array("notes", report.notes(), json::writeString);
        array("studies", report.studies(), this::write);
        array("findings", report.findings(), this::write);
        json.writeEndObject();
    }

    private void write(Study study) throws IOException {
        json.writeStartObject();
        json.writeStringField("title", study.title());
        array("variants", study.variants(), this::write);
        json.writeEndObject();
    }

    private void write(Variant variant) throws IOException {
        json.writeStartObject();
        json.writeStringField("label", variant.label());
        for (Metric metric : variant.metrics()) {
            Spread spread = variant.spread(metric);
            json.writeObjectFieldStart(key(metric));
            json.writeStringField("unit", metric.unit());
            json.writeNumberField("median", spread.median());
            array("rounds", spread.rounds(), value -> json.writeNumber(value.doubleValue()));
            json.writeEndObject();
        }
        if (!variant.overTime().isEmpty()) {
            array("latency_over_time", variant.overTime(), this::write);
        }
        json.writeEndObject();
    }

    private void write(Timeline.Commit commit) throws IOException {
        json.writeStartObject();
        json.writeNumberField("at_ms", commit.endMillis());
        json.writeNumberField("latency_ms", commit.latencyMillis());
        json.writeEndObject();
    }

    private void write(Finding finding) throws IOException {
        json.writeStartObject();
        json.writeStringField("topic", finding.topic());
        json.writeStringField("postgresql", finding.reported());
        json.writeStringField("ours", finding.ours());
        json.writeStringField("verdict", key(finding.verdict()));
        json.writeStringField("why", finding.why());
        json.writeEndObject();
    }

    private static String key(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private interface ElementWriter<T> {
        void write(T element) throws IOException;
    }

    private <T> void array(String name, List<T> elements, ElementWriter<T> writer) throws IOException {
        json.writeArrayFieldStart(name);
        for (T element : elements) {
            writer.write(element);
        }
        json.writeEndArray();
    }
}
