package dev.miniwal.homework.spi;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The grades of one submission. Each stage is worth the same. */
public record Score(List<Grade> grades, long seed) {
    private static final int POINTS = 10;

    public long passed() {
        return grades.stream().filter(Grade::passed).count();
    }

    public String summary() {
        return passed() + " of " + grades.size() + " stages passed, with seed " + seed + ".";
    }

    /** Writes it in the layout of Gradescope's {@code results.json}. */
    public void write(Path file) throws IOException {
        try (JsonGenerator json =
                new JsonFactory().createGenerator(Files.newBufferedWriter(file)).useDefaultPrettyPrinter()) {
            json.writeStartObject();
            json.writeNumberField("score", POINTS * passed());
            json.writeStringField("output", summary());
            json.writeArrayFieldStart("tests");
            for (Grade grade : grades) {
                json.writeStartObject();
                json.writeStringField("number", Integer.toString(grade.stage().number()));
                json.writeStringField("name", grade.stage().title());
                json.writeNumberField("score", grade.passed() ? POINTS : 0);
                json.writeNumberField("max_score", POINTS);
                json.writeStringField("status", grade.passed() ? "passed" : "failed");
                json.writeStringField("output", grade.story());
                json.writeStringField("visibility", "visible");
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        }
    }
}
