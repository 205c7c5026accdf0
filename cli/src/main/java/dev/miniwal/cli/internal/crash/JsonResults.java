package dev.miniwal.cli.internal.crash;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.miniwal.testkit.spi.scenario.Report;
import dev.miniwal.testkit.spi.scenario.Verdict;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** A scenario's result as one line of JSON. */
final class JsonResults {
    private JsonResults() {}

    static String of(Report report) throws IOException {
        return line(report.scenario().name(), report.problems(), report.verdicts());
    }

    static String unreadable(Path file, String problem) {
        try {
            return line(file.toString(), List.of(problem), List.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String line(String name, List<String> problems, List<Verdict> verdicts) throws IOException {
        StringWriter line = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(line)) {
            json.writeStartObject();
            json.writeStringField("scenario", name);
            json.writeBooleanField("passed", problems.isEmpty());
            writeLines(json, "problems", problems);
            json.writeArrayFieldStart("steps");
            for (Verdict verdict : verdicts) {
                json.writeStartObject();
                json.writeNumberField("line", verdict.entry().line());
                json.writeStringField("step", verdict.entry().step().toString());
                json.writeBooleanField("passed", verdict.passed());
                writeLines(json, "expected", verdict.entry().expected());
                writeLines(json, "output", verdict.outcome().lines());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        return line.toString();
    }

    private static void writeLines(JsonGenerator json, String field, List<String> lines) throws IOException {
        json.writeFieldName(field);
        json.writeArray(lines.toArray(String[]::new), 0, lines.size());
    }
}
