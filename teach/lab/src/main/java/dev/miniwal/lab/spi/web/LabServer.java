package dev.miniwal.lab.spi.web;

import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.miniwal.lab.internal.bench.Benches;
import dev.miniwal.lab.spi.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the page from the jar, and passes its requests to the {@link Api}. It listens on loopback only. */
public final class LabServer implements AutoCloseable {
    /** Not the JDK's loopback address, which may be that of IPv6. */
    private static final byte[] LOOPBACK = {127, 0, 0, 1};

    private static final String PAGE = "/dev/miniwal/lab/";
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private interface Handler {
        void handle(Call call, MatchResult path) throws IOException, InterruptedException;
    }

    private record Route(Pattern line, Handler handler) {
        Route(String line, Handler handler) {
            this(Pattern.compile(line), handler);
        }
    }

    private final HttpServer http;
    private final ExecutorService threads;
    private final Benches benches;
    private final List<Route> routes;
    private final PrintWriter faults;

    /** Starts to listen. Faults in miniwal itself are told to {@code faults}. */
    public LabServer(int port, Limits limits, PrintWriter faults) throws IOException {
        this.http = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(LOOPBACK), port), 0);
        this.threads = Executors.newFixedThreadPool(4 * limits.benches());
        this.benches = new Benches(limits);
        this.routes = routes(new Api(benches));
        this.faults = faults;
        http.createContext("/", this::handle);
        http.setExecutor(threads);
        http.start();
    }

    private static List<Route> routes(Api api) {
        return List.of(
                new Route("GET /", (call, path) -> serve(call, "index", "html")),
                new Route(
                        "GET /((?:[a-z]+/)?[a-z-]+)\\.(css|js|svg)",
                        (call, path) -> serve(call, path.group(1), path.group(2))),
                new Route("GET /api/catalogue", (call, path) -> api.catalogue(call)),
                new Route("GET /api/alive", (call, path) -> call.send(Map.of("alive", true))),
                new Route("POST /api/benches", (call, path) -> api.open(call, Map.of())),
                new Route(
                        "POST /api/benches/with/([a-z_]+)=([\\w,]*)",
                        (call, path) -> api.openWith(call, path.group(1), path.group(2))),
                new Route(
                        "POST /api/benches/([\\w-]+)/steps/(\\d{1,9})",
                        (call, path) -> api.extend(call, path.group(1), Integer.parseInt(path.group(2)))),
                new Route("DELETE /api/benches/([\\w-]+)", (call, path) -> api.close(call, path.group(1))),
                new Route(
                        "GET /api/benches/([\\w-]+)/steps/(\\d{1,9})/pages",
                        (call, path) -> api.pages(call, path.group(1), Integer.parseInt(path.group(2)))),
                new Route(
                        "GET /api/benches/([\\w-]+)/steps/(\\d{1,9})/timelines/(\\d{1,9})/records/(\\d{1,15})",
                        (call, path) -> api.records(
                                call,
                                path.group(1),
                                Integer.parseInt(path.group(2)),
                                Integer.parseInt(path.group(3)),
                                Long.parseLong(path.group(4)))));
    }

    public String url() {
        InetSocketAddress bound = http.getAddress();
        return "http://" + bound.getAddress().getHostAddress() + ":" + bound.getPort() + "/";
    }

    private void handle(HttpExchange exchange) throws IOException {
        Call call = new Call(exchange);
        try {
            Guard.check(exchange.getRequestHeaders());
            route(call);
        } catch (Rejection rejection) {
            call.answerText(rejection.status, String.valueOf(rejection.getMessage()));
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException fault) {
            report(call, fault);
        } finally {
            exchange.close();
        }
    }

    private void route(Call call) throws IOException, InterruptedException {
        for (Route route : routes) {
            Matcher path = route.line.matcher(call.line());
            if (path.matches()) {
                route.handler.handle(call, path);
                return;
            }
        }
        throw notFound();
    }

    private static void serve(Call call, String name, String extension) throws IOException {
        try (InputStream file = LabServer.class.getResourceAsStream(PAGE + name + "." + extension)) {
            if (file == null) {
                throw notFound();
            }
            call.answer(HTTP_OK, TYPES.getOrDefault(extension, "text/plain"), file.readAllBytes());
        }
    }

    private static Rejection notFound() {
        return new Rejection(HTTP_NOT_FOUND, "The lab has no such page.");
    }

    private void report(Call call, RuntimeException fault) throws IOException {
        fault.printStackTrace(faults);
        faults.flush();
        String words = "A fault in miniwal stopped this step. The lab's terminal has the details.";
        if (call.isAnswered()) {
            call.send(Map.of("problem", words));
        } else {
            call.answerText(HTTP_INTERNAL_ERROR, words);
        }
    }

    @Override
    public void close() {
        http.stop(0);
        threads.shutdownNow();
        benches.close();
    }
}
