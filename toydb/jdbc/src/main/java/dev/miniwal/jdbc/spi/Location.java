package dev.miniwal.jdbc.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where a database is, and its settings: all of a URL after {@code jdbc:miniwal:}.
 *
 * @param name the name of one in memory, or the path of a directory
 */
public record Location(boolean inMemory, String name, Map<String, String> parameters) {
    private static final Pattern FORM = Pattern.compile("(?s)(mem|file):([^?;]+)(?:[?;](.*))?");

    /** The name is taken as it stands, and each value is percent-decoded. */
    public static Location parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            throw new IllegalArgumentException(
                    "write mem:NAME or file:PATH, and then any settings as ?name=value&name=value");
        }
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String parameter : Objects.toString(form.group(3), "").split("[&;]", -1)) {
            String[] parts = parameter.split("=", 2);
            if (parts.length == 2) {
                parameters.put(parts[0].strip(), decode(parts[0], parts[1]));
            } else if (!parameter.isBlank()) {
                throw new IllegalArgumentException("the setting \"" + parameter + "\" has no value");
            }
        }
        return new Location(form.group(1).equals("mem"), form.group(2), parameters);
    }

    private static String decode(String name, String value) {
        try {
            return URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the value of " + name + " has a % that is no escape: write %25", e);
        }
    }

    /** With only the parameters whose names pass a test. */
    public Location keeping(Predicate<String> wanted) {
        Map<String, String> kept = new LinkedHashMap<>(parameters);
        kept.keySet().removeIf(wanted.negate());
        return new Location(inMemory, name, kept);
    }

    @Override
    public String toString() {
        return (inMemory ? "mem:" : "file:")
                + name
                + parameters.entrySet().stream()
                        .map(parameter ->
                                ";" + parameter.getKey() + "=" + URLEncoder.encode(parameter.getValue(), UTF_8))
                        .collect(Collectors.joining());
    }
}
