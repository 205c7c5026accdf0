package dev.miniwal.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.state.RecordType;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.wal.host.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds the tour's transcripts and excerpts to the code. Its links are checked with all others. */
class TourTest {
    private static final Path PAGE = Miniwal.ROOT.resolve("docs/tour.md");

    private final SimDisk disk = SimDisk.create(1);
    private final AtomicLong balance = new AtomicLong();
    private final RecordType deposit = new RecordType("deposit", in -> balance.addAndGet(in.readLong()));

    private Engine engine;

    private void open() {
        engine = Engine.builder(disk.root())
                .environment(Environment.seeded(1))
                .segmentMegabytes(1)
                .set("wal_preallocate", "off")
                .recordType(deposit)
                .snapshot(out -> out.writeLong(balance.get()), in -> balance.set(in.readLong()))
                .open();
    }

    private void commit() {
        engine.commit(deposit.change(out -> out.writeLong(10)));
    }

    /** A run of writes to one file is one line. */
    private String transcriptOf(Runnable work) {
        disk.startTrace();
        work.run();
        Deque<Operation> calls = new ArrayDeque<>();
        for (Operation call :
                disk.trace().stream().filter(each -> each.kind().isChange()).toList()) {
            Operation last = calls.peekLast();
            boolean goesOn = last != null
                    && last.kind() == Operation.Kind.WRITE
                    && call.kind() == last.kind()
                    && call.path().equals(last.path())
                    && call.offset() == last.offset() + last.length();
            calls.add(
                    goesOn
                            ? new Operation(
                                    0,
                                    call.kind(),
                                    call.path(),
                                    null,
                                    calls.removeLast().offset(),
                                    last.length() + call.length(),
                                    null,
                                    null)
                            : call);
        }
        return calls.stream()
                .map(call -> call.describe().replaceAll("000000010{15}", "") + "\n")
                .collect(joining());
    }

    @Test
    void eachStoryOpensWithWhatTheEngineDoes() throws IOException {
        open();
        String commit = transcriptOf(this::commit);
        engine.segments().switchNow();
        commit();
        String checkpoint = transcriptOf(engine::checkpoint);
        commit();
        engine.abandon();
        disk.cutPower(Survival.NOTHING);
        String recovery = transcriptOf(this::open);
        engine.abandon();

        assertThat(Pattern.compile("(?s)```transcript\n(.*?)```")
                        .matcher(Files.readString(PAGE))
                        .results()
                        .map(block -> block.group(1).replace("\n\n", "\n")))
                .containsExactly(commit, checkpoint, recovery);
    }

    @Test
    void eachExcerptIsLinesOfTheFileLastLinkedInTheirOrder() throws IOException {
        Pattern linkThenExcerpt = Pattern.compile("(?s)]\\(([^)]+\\.java)\\)(?:(?!\\.java\\)).)*?```java\n(.*?)```");
        String page = Files.readString(PAGE);

        assertThat(linkThenExcerpt.matcher(page).results())
                .hasSize(page.split("```java").length - 1)
                .allSatisfy(excerpt -> assertThat(Files.readAllLines(PAGE.resolveSibling(excerpt.group(1))).stream()
                                .map(String::strip))
                        .as(excerpt.group(1))
                        .containsSubsequence(excerpt.group(2)
                                .lines()
                                .map(String::strip)
                                .filter(line -> !line.equals("// ..."))
                                .toList()));
    }
}
