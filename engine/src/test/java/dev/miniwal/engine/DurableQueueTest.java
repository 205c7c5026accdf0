package dev.miniwal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.engine.state.RecordType;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.host.Environment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A queue on the engine, which needs both a commit with a precondition and a reader of what was committed. */
@Timeout(60)
class DurableQueueTest {
    private final SimDisk disk = SimDisk.create(1);
    private final Environment world = Environment.seeded(1);
    private final Deque<Integer> queue = new ArrayDeque<>();
    private final RecordType push = new RecordType("push", in -> queue.add(in.readInt()));
    private final RecordType pop = new RecordType("pop", in -> queue.remove());

    private Engine engine = open();

    private Engine open() {
        queue.clear();
        return Engine.builder(disk.root())
                .environment(world)
                .segmentMegabytes(1)
                .recordType(push)
                .recordType(pop)
                .snapshot(
                        out -> {
                            out.writeInt(queue.size());
                            for (int item : queue) {
                                out.writeInt(item);
                            }
                        },
                        in -> {
                            for (int left = in.readInt(); left > 0; left--) {
                                queue.add(in.readInt());
                            }
                        })
                .open();
    }

    @AfterEach
    void abandon() {
        engine.abandon();
    }

    private void crash() {
        engine.abandon();
        disk.cutPower(Survival.NOTHING);
        engine = open();
    }

    private void push(int item) {
        engine.commit(push.change(out -> out.writeInt(item)));
    }

    private boolean pop() {
        return engine.commitIf(
                        pending -> queue.size()
                                > pending.stream()
                                        .filter(change -> change.typeName().equals("pop"))
                                        .count(),
                        pop.change(out -> {}))
                .isPresent();
    }

    private static List<String> drain(CommitReader reader) {
        return Stream.generate(() -> reader.poll(Duration.ZERO))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .map(commit -> Stream.concat(
                                commit.changes().stream()
                                        .map(change -> change.typeName() + " "
                                                + change.content().getInt()),
                                commit.messages().stream()
                                        .map(message -> message.prefix() + UTF_8.decode(message.content())))
                        .collect(joining(", ")))
                .toList();
    }

    private static void emit(Transaction transaction, String text) {
        transaction.emitMessage(true, "say ", text.getBytes(UTF_8));
    }

    @Test
    void ofManyWhoWantTheLastItemsJustSoManyGetOneAndTheyShareFlushes() {
        IntStream.range(0, 10).forEach(this::push);
        long syncs = engine.count(Counter.SYNCS);
        engine.injectionPoints().attach(InjectionPoint.FLUSH_BEFORE_SYNC, InjectionPoint.Action.WAIT);
        List<Boolean> got = new ArrayList<>();
        List<Thread> consumers = IntStream.range(0, 16)
                .mapToObj(i -> world.scheduler().start("consumer", () -> got.add(pop())))
                .toList();
        world.scheduler().sleep(Duration.ofSeconds(1).toNanos());
        assertThat(got).as("no answer rests on what is not durable").isEmpty();

        engine.injectionPoints().detachAll();
        consumers.forEach(world.scheduler()::join);

        assertThat(got).hasSize(16).filteredOn(Boolean::booleanValue).hasSize(10);
        assertThat(engine.count(Counter.SYNCS) - syncs).isLessThanOrEqualTo(2);
        crash();
        assertThat(queue).isEmpty();
    }

    @Test
    void aPreconditionThatFailsOrThrowsLogsNothingAndStopsNothing() {
        Lsn before = engine.insertLsn();

        assertThat(pop()).isFalse();
        assertThatThrownBy(() -> engine.commitIf(pending -> queue.getFirst() > 0, pop.change(out -> {})))
                .isInstanceOf(NoSuchElementException.class);

        assertThat(engine.insertLsn()).isEqualTo(before);
        assertThat(engine.isRunning()).isTrue();
    }

    @Test
    void theReaderGivesWhatCommittedInCommitOrder() {
        Transaction older = engine.newTransaction();
        emit(older, "half");
        engine.slots().create("feed", true);
        Transaction slow = engine.newTransaction();
        Transaction aborted = engine.newTransaction();
        emit(older, "too old to be whole");
        older.commit();
        emit(slow, "one");
        emit(aborted, "never");
        push(7);
        aborted.emitMessage(false, "say ", "at once".getBytes(UTF_8));
        aborted.abort();
        emit(slow, "two");
        slow.commit();

        try (CommitReader reader = engine.slots().followCommits("feed")) {
            assertThat(drain(reader)).containsExactly("push 7", "say at once", "say one, say two");
        }
    }

    @Test
    void afterACrashAllThatWasNotConfirmedComesAgainWhole() {
        engine.slots().create("feed", true);
        Transaction straddling = engine.newTransaction();
        emit(engine.newTransaction(), "never finished");
        emit(straddling, "before");
        push(1);
        CommitReader first = engine.slots().followCommits("feed");
        assertThat(drain(first)).containsExactly("push 1");
        first.confirm();
        emit(straddling, "after");
        straddling.commit();
        crash();

        try (CommitReader reader = engine.slots().followCommits("feed")) {
            assertThat(drain(reader)).containsExactly("say before, say after");
            reader.confirm();
        }
        assertThat(engine.slots().list().get(0).restartLsn()).contains(engine.flushLsn());
    }

    @Test
    void aSlotThatWasMovedByPositionIsRefused() {
        engine.slots().create("feed", true);
        push(1);
        engine.slots().advance("feed", engine.flushLsn());

        assertThatThrownBy(() -> engine.slots().followCommits("feed")).hasMessageContaining("moved by position");
        engine.slots().follow("feed").close();
    }

    @Test
    void anIdThatACrashHasFreedIsNotTakenForAnOldOne() {
        emit(engine.newTransaction(), "never flushed");
        engine.slots().create("feed", true);
        crash();
        push(1);

        assertThat(drain(engine.slots().followCommits("feed"))).containsExactly("push 1");
    }
}
