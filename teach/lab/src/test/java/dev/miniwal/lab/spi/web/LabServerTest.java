package dev.miniwal.lab.spi.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.lab.spi.Limits;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LabServerTest {
    private static final String HEADER = "miniwal scenario 1\n";

    private final StringWriter faults = new StringWriter();
    private final LabServer lab =
            new LabServer(0, new Limits(2, 3, Duration.ofMinutes(2), 64 << 20, 10_000), new PrintWriter(faults));
    private final URI url = URI.create(lab.url());

    LabServerTest() throws IOException {}

    @AfterEach
    void close() {
        lab.close();
        assertThat(faults.toString()).isEmpty();
    }

    /** By hand, as the JDK's clients will not send a Host of one's choosing. Version 1.0 has no chunks to undo. */
    private String send(String line, String headers, String body) throws IOException {
        try (Socket socket = new Socket(url.getHost(), url.getPort())) {
            String length = "Content-Length: " + body.getBytes(UTF_8).length;
            socket.getOutputStream()
                    .write((line + " HTTP/1.0\r\n" + length + "\r\n" + headers + "\r\n\r\n" + body).getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private String send(String line, String body) throws IOException {
        return send(line, "Host: " + url.getAuthority() + "\r\nOrigin: http://" + url.getAuthority(), body);
    }

    /** Returns the path of a new bench. */
    private String open(String steps) throws IOException {
        return "/api/benches/"
                + send("POST /api/benches", HEADER + steps).replaceAll("(?s).*\"bench\":\"(.*?)\".*", "$1");
    }

    @Test
    void thePageIsOnLoopbackAndMayLoadNothingFromElsewhere() throws IOException {
        assertThat(url.getHost()).isEqualTo("127.0.0.1");
        assertThat(send("GET /", "Host: localhost:" + url.getPort(), ""))
                .startsWith("HTTP/1.1 200")
                .contains("default-src 'self'", "<title>miniwal lab</title>");
        assertThat(send("GET /js/main.js", "")).contains("text/javascript");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Host: other.invalid",
                "Host: localhost.other.invalid",
                "Host: localhost\r\nHost: other.invalid",
                "Accept: */*",
                "Host: localhost\r\nOrigin: http://other.invalid",
                "Host: localhost:5545\r\nOrigin: http://localhost:8080",
                "Host: localhost\r\nOrigin: null"
            })
    void aForeignHostOrOriginIsRefused(String headers) throws IOException {
        assertThat(send("GET /", headers, "")).startsWith("HTTP/1.1 403");
        assertThat(send("POST /api/benches", headers, "")).startsWith("HTTP/1.1 403");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GET /js/../../Main.class",
                "GET /%2e%2e/lab/icon.svg",
                "GET /js/missing.js",
                "PUT /",
                "GET /api/benches",
                "GET /api/benches/x/steps/99999999999/timelines/1/records/0"
            })
    void onlyThePagesOwnPathsAnswer(String line) throws IOException {
        assertThat(send(line, "")).startsWith("HTTP/1.1 404");
    }

    @Test
    void mistakesAreToldInWords() throws IOException {
        assertThat(send("POST /api/benches", HEADER + "  cut power, keeping some"))
                .contains("\"problem\":\"Line 2, column 22: expected");
        assertThat(send("POST /api/benches", "x".repeat(5 << 20)))
                .startsWith("HTTP/1.1 413")
                .endsWith("4 MB at most.");
        String bench = open("");
        assertThat(send("POST " + bench + "/steps/0", "dance")).contains("\"problem\":\"That is not a step: expected");
        assertThat(send("POST " + bench + "/steps/0", "stop\nset fsink = off"))
                .contains("Did you mean", "fsync")
                .doesNotContain("\"frame\"");
        assertThat(send("POST " + bench + "/steps/0", "set disable_safeguards = rename_fronteer"))
                .contains("\"problem\"", "rename_frontier");
        assertThat(send("POST /api/benches/with/fsync=maybe", HEADER)).contains("bad value for fsync");
        assertThat(send("POST " + bench + "/steps/0", "seed 2")).contains("before the first step");
        assertThat(send("POST " + bench + "/steps/0", "set archive_command = true"))
                .contains("cannot run a command");
        assertThat(send("POST " + bench + "/steps/0", "wait 1s\n".repeat(4))).contains("\"frame\"", "3 steps at most");
        assertThat(send("GET " + bench + "/steps/0/timelines/1/records/0", "")).contains("\"problem\"");
    }

    @Test
    void tabsShareNoDatabase() throws IOException {
        String one = open(" alice> create table mine (n int)");
        String other = open("");

        assertThat(send("POST " + one + "/steps/1", "bob> select n from mine")).contains("\"failed\":false");
        assertThat(send("POST " + other + "/steps/0", "bob> select n from mine"))
                .contains("does not exist");
    }

    @Test
    void aBenchThatWasLetGoOrIsOutOfStepIsGone() throws IOException {
        String bench = open("");
        send("DELETE " + bench, "");

        assertThat(send("POST " + bench + "/steps/0", "start"))
                .contains("{\"gone\":")
                .doesNotContain("\"frame\"");
        assertThat(send("POST " + open(" wait 1s") + "/steps/0", "start")).contains("{\"gone\":");
    }
}
