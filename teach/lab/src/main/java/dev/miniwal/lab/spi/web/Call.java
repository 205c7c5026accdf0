package dev.miniwal.lab.spi.web;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import dev.miniwal.host.spi.TextFiles;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.io.OutputStream;

/** One request and its answer. */
record Call(HttpExchange exchange) {
    private static final int MOST_MEGABYTES = 4;
    private static final int MOST_BYTES = MOST_MEGABYTES << 20;
    private static final int CHUNKED = 0;

    /** Such as {@code GET /index.html}. */
    String line() {
        return exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
    }

    String text() throws IOException {
        byte[] body = exchange.getRequestBody().readNBytes(MOST_BYTES + 1);
        if (body.length > MOST_BYTES) {
            // A browser reads no answer until it has sent all.
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            throw new Rejection(HTTP_ENTITY_TOO_LARGE, "A scenario may have " + MOST_MEGABYTES + " MB at most.");
        }
        try {
            return TextFiles.decode(body, "This is no scenario");
        } catch (WalException notText) {
            throw new Rejection(HTTP_BAD_REQUEST, requireNonNull(notText.getMessage()));
        }
    }

    void answer(int status, String type, byte[] body) throws IOException {
        begin(status, type);
        exchange.getResponseBody().write(body);
    }

    void answerText(int status, String text) throws IOException {
        answer(status, "text/plain", text.getBytes(UTF_8));
    }

    /** Sends one line of JSON at once. More may follow. */
    void send(Object value) throws IOException {
        if (!isAnswered()) {
            begin(HTTP_OK, "application/x-ndjson");
        }
        exchange.getResponseBody().write(Json.line(value));
        exchange.getResponseBody().flush();
    }

    boolean isAnswered() {
        return exchange.getResponseCode() != -1;
    }

    private void begin(int status, String type) throws IOException {
        Guard.protect(exchange.getResponseHeaders());
        exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
        exchange.sendResponseHeaders(status, CHUNKED);
    }
}
