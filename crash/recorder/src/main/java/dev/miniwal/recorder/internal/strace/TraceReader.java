package dev.miniwal.recorder.internal.strace;

import dev.miniwal.recorder.internal.strace.Lines.Line;
import dev.miniwal.recorder.model.RecordingException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Joins the "unfinished" and "resumed" halves of calls that overlap, and finds each new thread's parent. */
public final class TraceReader {
    private static final Pattern UNFINISHED = Pattern.compile("<(unfinished|pid changed to \\d+) \\.\\.\\.>$");
    private static final Pattern RESUMED = Pattern.compile("^<\\.\\.\\. \\w+ resumed>");

    private final Lines lines;
    private final Listener listener;
    private final Consumer<String> onCommandEnd;
    private final Deque<Line> readAhead = new ArrayDeque<>();
    private final Map<Integer, Text> unfinished = new HashMap<>();
    private final Set<Integer> threads = new HashSet<>();

    /** The threads that are in a fork whose child has not been seen yet. */
    private final Set<Integer> forking = new HashSet<>();

    private int command;
    private boolean commandStarted;

    /** The consumer hears how the first process ended, such as "exited with 0". */
    public TraceReader(InputStream trace, Listener listener, Consumer<String> onCommandEnd) {
        this.lines = new Lines(trace);
        this.listener = listener;
        this.onCommandEnd = onCommandEnd;
    }

    /** Reads to the end, and tells whether the command ever ran. */
    public boolean read() throws IOException {
        for (Line line = lines.next(); line != null; line = readAhead.isEmpty() ? lines.next() : readAhead.remove()) {
            if (command == 0) {
                command = line.thread();
                threads.add(command);
            } else if (!threads.contains(line.thread())) {
                adopt(parentOf(line.thread()), line.thread());
            }
            take(line.thread(), line.text());
        }
        return commandStarted;
    }

    private void take(int thread, Text text) throws IOException {
        String outline = text.outline();
        Matcher resumed = RESUMED.matcher(outline);
        Matcher pause = UNFINISHED.matcher(outline);
        if (outline.startsWith("+++ superseded")) {
            supersede(thread, (int) text.number());
        } else if (outline.startsWith("+++")) {
            exit(thread);
            if (thread == command && commandStarted) {
                command = -1;
                onCommandEnd.accept(outline.replace("+++", "").strip());
            }
        } else if (resumed.find()) {
            Text start = unfinished.remove(thread);
            if (start != null) {
                end(thread, Call.parse(start.plus(text.part(resumed.end(), outline.length()))));
            }
        } else if (pause.find()) {
            Text start = text.part(0, pause.start());
            unfinished.put(thread, start);
            begin(thread, Call.parse(start));
        } else if (!outline.startsWith("---")) {
            Call call = Call.parse(text);
            begin(thread, call);
            end(thread, call);
        }
    }

    private void begin(int thread, Call call) {
        if (call.forks()) {
            forking.add(thread);
        }
        listener.began(thread, call);
    }

    private void end(int thread, Call call) throws IOException {
        commandStarted |= call.succeeded() && call.name().equals("execve");
        if (call.forks() && !call.wasCutShort() && forking.remove(thread) && call.succeeded()) {
            adopt(thread, (int) call.result().number());
        }
        listener.ended(thread, call);
    }

    /** A thread that runs a new program takes over the id of its process. */
    private void supersede(int leader, int thread) throws IOException {
        unfinished.remove(leader);
        Text exec = unfinished.get(thread);
        if (exec != null) {
            end(leader, Call.parse(exec.plus(new Text(") = 0", List.of()))));
        }
        exit(thread);
    }

    private void exit(int thread) {
        threads.remove(thread);
        unfinished.remove(thread);
        if (!forking.contains(thread)) {
            listener.exited(thread);
        }
    }

    private void adopt(int parent, int child) {
        forking.remove(parent);
        threads.add(child);
        listener.forked(parent, child);
    }

    /** A child can run before its parent's call returns. If several are forking, only their results tell whose it is. */
    private int parentOf(int child) throws IOException {
        Set<Integer> candidates = new HashSet<>(forking);
        if (candidates.stream().anyMatch(unfinished::containsKey)) {
            candidates.retainAll(unfinished.keySet());
        }
        Iterator<Line> known = List.copyOf(readAhead).iterator();
        while (candidates.size() > 1) {
            Line line = known.hasNext() ? known.next() : readOneAhead();
            if (line == null) {
                break;
            }
            if (candidates.remove(line.thread()) && line.text().outline().endsWith("= " + child)) {
                return line.thread();
            }
        }
        return candidates.stream()
                .findAny()
                .orElseThrow(() -> new RecordingException("cannot tell which process started " + child
                        + "; a command that makes a PID namespace cannot be recorded"));
    }

    private @Nullable Line readOneAhead() throws IOException {
        Line line = lines.next();
        if (line != null) {
            readAhead.add(line);
        }
        return line;
    }
}
