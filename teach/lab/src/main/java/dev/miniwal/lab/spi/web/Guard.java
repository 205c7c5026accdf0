package dev.miniwal.lab.spi.web;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import com.sun.net.httpserver.Headers;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Listening on loopback keeps other machines out, but not other sites, whose pages run in the user's own browser. Such
 * a page gives itself away by its {@code Origin}, or by its {@code Host} if it has pointed its own name at loopback.
 */
final class Guard {
    /** Any port, so that the lab can be reached through a tunnel. */
    private static final Pattern OWN_HOST = Pattern.compile("(127\\.0\\.0\\.1|localhost)(:\\d{1,5})?");

    private Guard() {}

    static void check(Headers request) {
        List<String> hosts = request.getOrDefault("Host", List.of());
        if (hosts.size() != 1 || !OWN_HOST.matcher(hosts.get(0)).matches()) {
            throw new Rejection(HTTP_FORBIDDEN, "The lab answers only to the names 127.0.0.1 and localhost.");
        }
        if (!request.getOrDefault("Origin", List.of()).stream().allMatch(("http://" + hosts.get(0))::equals)) {
            throw new Rejection(HTTP_FORBIDDEN, "The lab takes requests only from its own page.");
        }
    }

    /** Has the browser run no script but the lab's own, fetch from nowhere else, and show the page in no frame. */
    static void protect(Headers response) {
        response.set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'");
        response.set("Cross-Origin-Resource-Policy", "same-origin");
        response.set("X-Content-Type-Options", "nosniff");
        response.set("Cache-Control", "no-store");
    }
}
