package dev.miniwal.testkit.spi.scenario;

import static java.util.Objects.requireNonNull;

import dev.miniwal.testkit.spi.step.Grammar;
import dev.miniwal.testkit.spi.step.SetupSteps;
import dev.miniwal.testkit.spi.step.Step;
import dev.miniwal.testkit.spi.step.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts a file's lines into prose, which starts at the margin, and steps with their expectations, which do not. */
final class Parser {
    private static final Pattern ANY_HEADER = Pattern.compile("miniwal\\s+scenario\\s+(\\d+)");

    private final String name;
    private final List<String> lines;
    private final List<Entry> entries = new ArrayList<>();
    private final StringBuilder prose = new StringBuilder();
    private int next;

    Parser(String name, List<String> lines) {
        this.name = name;
        this.lines = lines;
    }

    ScenarioFile parse() {
        readHeader();
        while (next < lines.size()) {
            if (isIndented(next)) {
                readEntry();
            } else {
                readProse();
            }
        }
        return new ScenarioFile(name, lines, List.copyOf(entries), takeProse());
    }

    private void readHeader() {
        while (next < lines.size() - 1 && text(next).isEmpty()) {
            next++;
        }
        Matcher header = ANY_HEADER.matcher(text(next));
        if (!header.matches()) {
            throw mistake(next, 0, "expected \"" + ScenarioFile.HEADER + "\" as the first line");
        } else if (!header.group(1).equals("1")) {
            throw mistake(next, header.start(1), "expected version 1 of the format; this file needs a newer miniwal");
        }
        next++;
    }

    /** A step that has lost its indent would pass for prose, and silently not run. */
    private void readProse() {
        String text = text(next);
        if (!text.isEmpty() && isIndented(next - 1)) {
            throw mistake(next, 0, "expected an indented step, or an empty line before prose");
        } else if (text(next - 1).isEmpty() && isStep(text)) {
            throw mistake(next, 0, "expected prose, found a step; indent it");
        }
        prose.append(text).append('\n');
        next++;
    }

    private static boolean isStep(String text) {
        try {
            Grammar.parse(text);
            return true;
        } catch (SyntaxException prose) {
            return false;
        }
    }

    private void readEntry() {
        int first = next;
        if (text(first).startsWith("|") || text(first).startsWith(">")) {
            throw mistake(first, 0, "expected a step; a line like this belongs directly under one");
        }
        StringBuilder source = new StringBuilder(text(next++));
        marked(">").forEach(more -> source.append('\n').append(more));
        int lastLine = next;
        Step step = readStep(first, source.toString());
        boolean begun = entries.stream().anyMatch(entry -> !(entry.step() instanceof SetupSteps.Choice));
        if (begun && step instanceof SetupSteps.Choice && !(step instanceof SetupSteps.DiskProfile)) {
            throw mistake(first, 0, "expected \"" + step + "\" before the other steps, since it chooses their world");
        }
        entries.add(new Entry(takeProse(), first + 1, lastLine, step, marked("|")));
    }

    private Step readStep(int first, String source) {
        try {
            return Grammar.parse(source);
        } catch (SyntaxException wrong) {
            String before = source.substring(0, wrong.offset());
            int line = first + (int) before.chars().filter(c -> c == '\n').count();
            int start = before.lastIndexOf('\n') + 1;
            throw mistake(line, wrong.offset() - start + (line > first ? 2 : 0), requireNonNull(wrong.getMessage()));
        }
    }

    /** The lines that come next and start with a mark, without it. */
    private List<String> marked(String mark) {
        List<String> found = new ArrayList<>();
        while (isIndented(next) && text(next).startsWith(mark)) {
            found.add(text(next++).substring(1).replaceFirst("^\\s", ""));
        }
        return found;
    }

    private String takeProse() {
        String text = prose.toString().strip();
        prose.setLength(0);
        return text;
    }

    private String text(int index) {
        return index < lines.size() ? lines.get(index).strip() : "";
    }

    private boolean isIndented(int index) {
        return !text(index).isEmpty() && Character.isWhitespace(lines.get(index).charAt(0));
    }

    /** The offset counts from the line's first word. */
    private ScenarioException mistake(int index, int offset, String message) {
        int indent = index < lines.size() ? lines.get(index).indexOf(text(index)) : 0;
        return new ScenarioException(name + ":" + (index + 1) + ":" + (indent + offset + 1) + ": " + message);
    }
}
