package dev.miniwal.testkit.spi.cut;

import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.testkit.spi.explain.Explanation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What a program has done, as far as a failure needs it told: its latest statements and effects, and who wrote what. */
final class Narrative {
    private static final int MOST_TOLD = 5;
    private static final int LONGEST_SQL = 160;

    private final UserCode code;
    private final Deque<Supplier<String>> latest = new ArrayDeque<>();
    private final Map<Long, Throwable> callers = new HashMap<>();

    Narrative(UserCode code) {
        this.code = code;
    }

    synchronized void add(Supplier<String> line) {
        if (latest.size() == MOST_TOLD) {
            latest.removeFirst();
        }
        latest.addLast(line);
    }

    void statement(String sql, Supplier<Optional<StackTraceElement[]>> stack) {
        add(() -> {
            String text = sql.strip().replaceAll("\\s+", " ");
            return "Sent \"" + (text.length() > LONGEST_SQL ? text.substring(0, LONGEST_SQL) + "..." : text) + "\""
                    + stack.get()
                            .flatMap(code::tell)
                            .map(place -> " in " + place)
                            .orElse("") + ".";
        });
    }

    /** Call it on the operation's own thread. */
    synchronized void issued(Operation change) {
        callers.put(change.number(), new Throwable());
    }

    synchronized List<String> lines() {
        return latest.stream().map(Supplier::get).toList();
    }

    /** The line that issued an operation, and the program's own calls that led there. */
    synchronized String placeOf(Operation operation) {
        String direct = Explanation.placeOf(operation);
        return Optional.ofNullable(callers.get(operation.number()))
                .flatMap(stack -> code.tell(stack.getStackTrace()))
                .map(own -> own.startsWith(direct) ? own : direct + ", from " + own)
                .orElse(direct);
    }
}
