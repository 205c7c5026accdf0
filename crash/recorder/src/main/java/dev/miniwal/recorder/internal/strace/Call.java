package dev.miniwal.recorder.internal.strace;

import java.util.ArrayList;
import java.util.List;

/** A system call. One that has only begun has the arguments that go in, and an empty result. */
public record Call(String name, List<Text> arguments, Text result) {
    private static final Text NOTHING = new Text("", List.of());

    static Call parse(Text text) {
        String outline = text.outline();
        int open = outline.indexOf('(');
        List<Text> arguments = new ArrayList<>();
        int start = open + 1;
        int at = start;
        for (int depth = 0; at < outline.length() && (depth > 0 || outline.charAt(at) != ')'); at++) {
            char next = outline.charAt(at);
            if ("([{".indexOf(next) >= 0) {
                depth++;
            } else if (")]}".indexOf(next) >= 0) {
                depth--;
            } else if (next == ',' && depth == 0) {
                arguments.add(text.part(start, at));
                start = at + 1;
            }
        }
        arguments.add(text.part(start, at));
        int equals = outline.indexOf("= ", at);
        return new Call(
                outline.substring(0, Math.max(0, open)),
                arguments,
                equals < 0 ? NOTHING : text.part(equals + 2, outline.length()));
    }

    public Text argument(int place) {
        return place < arguments.size() ? arguments.get(place) : NOTHING;
    }

    public long number(int place) {
        return argument(place).number();
    }

    public boolean has(String flag) {
        return arguments.stream().anyMatch(argument -> argument.has(flag));
    }

    public boolean succeeded() {
        return !result.outline().isEmpty() && Character.isDigit(result.outline().charAt(0));
    }

    /** Whether its process died in it, so that nobody knows how much it did. */
    public boolean wasCutShort() {
        return result.outline().startsWith("?") && !result.outline().contains("ERESTART");
    }

    public boolean forks() {
        return name.startsWith("clone") || name.endsWith("fork");
    }
}
