package dev.miniwal.replication.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.Transaction;
import dev.miniwal.engine.settings.SynchronousCommit;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.replication.spi.link.Dialer;
import dev.miniwal.replication.spi.link.Link;
import dev.miniwal.replication.spi.link.MemoryLink;
import dev.miniwal.replication.spi.link.StandbyReport;
import dev.miniwal.replication.spi.link.WireMessage;
import dev.miniwal.replication.spi.status.ReplicationSettings;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.host.Environment;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** One side of a stream is real, and the test plays the other, message by message. */
class StreamTest {
    private static final long SECOND = 1_000_000_000;

    private final Environment world = Environment.seeded(1);
    private final SimDisk disk = SimDisk.create(1);
    private final MemoryLink.Cable cable = new MemoryLink.Cable(world.scheduler());
    private final List<String> log = new ArrayList<>();
    private final Deque<Link> callers = new ArrayDeque<>();
    private final List<Engine> engines = new ArrayList<>();
    private final Replication sending = new Replication((primary, opened) -> {});
    private final Engine primary = open("primary", sending, "");

    private Engine open(String directory, Replication replication, String connInfo) {
        EventLog.listen(log::add);
        Engine engine = Engine.builder(disk.root().resolve(directory))
                .environment(world)
                .segmentMegabytes(1)
                .declare(ReplicationSettings.ALL)
                .set("primary_conninfo", connInfo)
                .set("wal_keep_size", directory.equals("primary") ? "64MB" : "0")
                .replicator(replication)
                .open();
        engines.add(engine);
        return engine;
    }

    @AfterEach
    void stop() {
        engines.forEach(Engine::abandon);
    }

    private void write(int bytes) {
        try (Transaction transaction = primary.newTransaction()) {
            transaction.emitMessage(true, "test", new byte[bytes]);
            transaction.commit();
        }
    }

    private static WireMessage until(Link link, char type) throws IOException {
        WireMessage frame = link.receive(10 * SECOND);
        return frame.type() == type ? frame : until(link, type);
    }

    private Link ask(String command) throws IOException {
        Link link = cable.connect(far -> sending.serveInBackground(far, "test", () -> {}));
        until(link, WireMessage.READY);
        link.send(WireMessage.of(WireMessage.QUERY).string(command).build());
        return link;
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        START_REPLICATION 9/0;                           is flushed only up to
        START_REPLICATION 0/100000 TIMELINE 2;           timeline 2 is not in this server
        START_REPLICATION 0/0;                           000000010000000000000000 has already been removed
        START_REPLICATION nowhere;                       expected a position
        START_REPLICATION SLOT missing 0/100000;         does not exist
        CREATE_REPLICATION_SLOT s LOGICAL pgoutput;      no logical decoding
        BASE_BACKUP (COMPRESSION gzip);                  does not have the option "compression"
        TIMELINE_HISTORY;                                ends too soon
        select 1;                                        has no command SELECT
        """)
    void aBadCommandIsRefusedByName(String command, String words) throws IOException {
        assertThat(until(ask(command), WireMessage.ERROR).complaint()).contains(words);
    }

    @Test
    void aStandbyCannotVouchForLogThatItWasNeverSent() throws IOException {
        Link standby = ask("START_REPLICATION 0/100000");

        standby.send(new StandbyReport(1L << 40, 1L << 40, 0).toMessage(0, false));

        assertThat(until(standby, WireMessage.ERROR).complaint()).contains("never sent");
    }

    @Test
    void aStandbyThatStallsIsSentOnlyAWindowAndThenDropped() throws IOException {
        ask("START_REPLICATION 0/100000");

        write(8 << 20);
        world.scheduler().sleep(SECOND);
        assertThat(sending.senders().get(0).sentLsn()).isBetween(2L << 20, 3L << 20);
        world.scheduler().sleep(61 * SECOND);

        assertThat(sending.senders()).isEmpty();
        assertThat(log).anyMatch(line -> line.contains("silent for wal_sender_timeout"));
    }

    @Test
    void aTemporarySlotGoesWithItsConnection() throws IOException {
        Link client = ask("CREATE_REPLICATION_SLOT brief TEMPORARY PHYSICAL (RESERVE_WAL)");
        until(client, WireMessage.READY);
        assertThat(primary.slots().list()).hasSize(1);
        assertThat(until(ask("START_REPLICATION SLOT brief 0/100000"), WireMessage.ERROR)
                        .complaint())
                .contains("of another connection");

        client.close();
        world.scheduler().sleep(SECOND);

        assertThat(primary.slots().list()).isEmpty();
    }

    private Engine standby(Dialer dialer) throws IOException {
        sending.makeStandby(disk.root().resolve("standby"));
        return open("standby", new Replication(dialer), "host=primary");
    }

    /** Logs the standby in, and returns the link on which it waits for log. */
    private Link playPrimary() throws IOException {
        world.scheduler().sleep(SECOND);
        Link link = callers.remove();
        link.send(WireMessage.of(WireMessage.READY).build());
        link.send(WireMessage.of(WireMessage.ROW)
                .int16(2)
                .value(Long.toUnsignedString(primary.control().systemId()))
                .value("1")
                .build());
        link.send(WireMessage.of(WireMessage.READY).build());
        link.send(WireMessage.of(WireMessage.COPY_BOTH).build());
        return link;
    }

    static Stream<Arguments> badMessages() {
        return Stream.of(
                Arguments.of(WireMessage.of(WireMessage.COPY_DATA).int8('?').build(), "unexpected message"),
                Arguments.of(
                        WireMessage.of(WireMessage.COPY_DATA).int8('w').int32(1).build(), "is too short"),
                Arguments.of(
                        WireMessage.of(WireMessage.COPY_DATA)
                                .int8('w')
                                .int64(0x200008)
                                .int64(0)
                                .int64(0)
                                .text("log")
                                .build(),
                        "where 0/200000 comes next"));
    }

    @ParameterizedTest
    @MethodSource("badMessages")
    void aBadMessageIsRefusedByNameWithNothingChanged(WireMessage message, String words) throws IOException {
        Engine standby = standby((address, opened) -> opened.accept(cable.connect(callers::add)));
        Link link = playPrimary();
        disk.startTrace();

        link.send(message);
        world.scheduler().sleep(SECOND);

        assertThat(log).anyMatch(line -> line.contains(words));
        assertThat(disk.trace())
                .noneMatch(call -> call.kind().isChange() && call.path().startsWith("/standby"));
        assertThat(standby.isRunning()).isTrue();
    }

    @Test
    void whatAStandbyPassedOnVouchesForNoCommitAfterItsPromotion() throws IOException {
        primary.alterSystem("synchronous_standby_names", "*");
        sending.makeStandby(disk.root().resolve("standby"));
        Replication middle = new Replication((address, opened) -> {
            throw new IOException("it is alone");
        });
        Engine standby = open("standby", middle, "host=primary");
        Link last = cable.connect(far -> middle.serveInBackground(far, "last", () -> {}));
        last.send(WireMessage.of(WireMessage.QUERY)
                .string("START_REPLICATION 0/100000")
                .build());
        world.scheduler().sleep(SECOND);
        long passedOn = middle.senders().get(0).sentLsn();
        last.send(new StandbyReport(passedOn, passedOn, passedOn).toMessage(0, false));
        world.scheduler().sleep(SECOND);

        assertThat(standby.promote(Duration.ofSeconds(10))).isTrue();

        assertThat(middle.awaitStandbys(passedOn, SynchronousCommit.ON, () -> true))
                .isFalse();
    }

    @Test
    void garbageInPlaceOfLogIsNamedAndFetchedAgain() throws IOException {
        AtomicBoolean honest = new AtomicBoolean();
        Engine standby = standby((address, opened) -> opened.accept(
                cable.connect(honest.get() ? far -> sending.serveInBackground(far, "test", () -> {}) : callers::add)));

        playPrimary()
                .send(WireMessage.of(WireMessage.COPY_DATA)
                        .int8('w')
                        .int64(0x200000)
                        .int64(0)
                        .int64(0)
                        .text("x".repeat(8192))
                        .build());
        honest.set(true);
        write(100);
        world.scheduler().sleep(10 * SECOND);

        assertThat(log).anyMatch(line -> line.contains("the streamed log is invalid"));
        assertThat(standby.replayLsn()).hasValue(primary.flushLsn());
    }

    @Test
    void theReceiverReportsNothingFromARecycledSegmentUntilItsNameIsDurable() throws IOException {
        Engine standby = standby((address, opened) ->
                opened.accept(cable.connect(far -> sending.serveInBackground(far, "test", () -> {}))));
        standby.injectionPoints().attach(InjectionPoint.RECYCLE_BEFORE_SYNC, InjectionPoint.Action.WAIT);
        primary.checkpoint();
        world.scheduler().sleep(SECOND);
        assertThat(standby.injectionPoints().waiting(InjectionPoint.RECYCLE_BEFORE_SYNC))
                .isOne();

        primary.segments().switchNow();
        write(100);
        world.scheduler().sleep(SECOND);

        assertThat(sending.senders().get(0).progress().flushedLsn())
                .isEqualTo(primary.flushLsn().value());
        assertThat(standby.count(Counter.FRONTIER_FALLBACKS)).isOne();
        SimDisk cut = disk.fork();
        cut.cutPower(Survival.NOTHING);
        assertThat(cut.root().resolve("standby/pg_wal/000000010000000000000003"))
                .exists();
    }
}
