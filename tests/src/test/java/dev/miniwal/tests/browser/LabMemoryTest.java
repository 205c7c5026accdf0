package dev.miniwal.tests.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.tests.Miniwal;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import org.junit.jupiter.api.Test;

/** The limit on memory needs a lab with a small heap of its own. */
class LabMemoryTest {
    private static final String GREEDY =
            "select pg_logical_emit_message(true, 'p', repeat('x', 100000)) from generate_series(1, 1000000)";

    @Test
    void aStepThatFillsTheHeapIsStoppedAndTheNextTabPlays() throws IOException, InterruptedException {
        Process lab = Miniwal.java(
                        "-Xmx96m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        Miniwal.jarFile(),
                        "lab",
                        "-p",
                        0)
                .start();
        try {
            String greeting = lab.inputReader(UTF_8).readLine();
            URI benches =
                    URI.create(greeting.substring(greeting.indexOf("http"))).resolve("api/benches");

            assertThat(play(benches, GREEDY)).contains("This step needs more memory than the lab has.");
            assertThat(play(benches, "select 6 * 7")).contains("\"42\"").doesNotContain("\"problem\":\"");
        } finally {
            lab.destroyForcibly().onExit().join();
        }
    }

    private static String play(URI benches, String sql) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(benches)
                .POST(BodyPublishers.ofString("miniwal scenario 1\n\n    alice> " + sql + "\n"))
                .build();
        return HttpClient.newHttpClient().send(request, BodyHandlers.ofString()).body();
    }
}
