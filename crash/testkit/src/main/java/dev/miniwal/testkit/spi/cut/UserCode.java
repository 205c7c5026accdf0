package dev.miniwal.testkit.spi.cut;

import dev.miniwal.testkit.spi.explain.Explanation;
import java.security.CodeSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells the program under test from its libraries, so that a story names lines that its author can change. */
public final class UserCode {
    static final String TEST_RUNNER = "org.junit.platform.engine.";

    private static final int MOST_TOLD = 4;

    private final Class<?> home;
    private final String family;
    private final Map<String, Boolean> verdicts = new ConcurrentHashMap<>();

    /** The program is what was loaded with this class or from any directory, and what shares its first two packages. */
    public UserCode(Class<?> home) {
        this.home = home;
        this.family = home.getName().replaceFirst("^(\\w+\\.\\w+\\.).*", "$1");
    }

    /** The program's own calls in a stack, innermost first. */
    public List<StackTraceElement> framesIn(StackTraceElement[] stack) {
        return Stream.of(stack)
                .takeWhile(frame -> !frame.getClassName().startsWith(TEST_RUNNER))
                .filter(frame ->
                        frame.getLineNumber() > 0 && verdicts.computeIfAbsent(frame.getClassName(), this::isOwn))
                .toList();
    }

    /** Such as {@code Bank.add (Bank.java:30), from Bank.transfer (Bank.java:21)}. */
    public Optional<String> tell(StackTraceElement[] stack) {
        String places = framesIn(stack).stream()
                .map(Explanation::placeOf)
                .distinct()
                .limit(MOST_TOLD)
                .collect(Collectors.joining(", from "));
        return Optional.of(places).filter(text -> !text.isEmpty());
    }

    private boolean isOwn(String className) {
        try {
            String source = sourceOf(Class.forName(className, false, home.getClassLoader()));
            boolean near = className.startsWith(family) || (source.startsWith("file:") && source.endsWith("/"));
            return (!source.isEmpty() && source.equals(sourceOf(home)))
                    || (near && !className.startsWith("dev.miniwal."));
        } catch (ClassNotFoundException | LinkageError generated) {
            return false;
        }
    }

    private static String sourceOf(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        return source == null ? "" : Objects.toString(source.getLocation(), "");
    }
}
