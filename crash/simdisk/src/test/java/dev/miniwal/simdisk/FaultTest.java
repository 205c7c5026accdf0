package dev.miniwal.simdisk;

import static dev.miniwal.simdisk.Io.SECTOR;
import static dev.miniwal.simdisk.Io.bytes;
import static dev.miniwal.simdisk.Io.open;
import static dev.miniwal.simdisk.Io.read;
import static dev.miniwal.simdisk.Io.rename;
import static dev.miniwal.simdisk.Io.sectors;
import static dev.miniwal.simdisk.Io.show;
import static dev.miniwal.simdisk.Io.sync;
import static dev.miniwal.simdisk.Io.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.simdisk.model.DiskCrashedException;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.Trigger;
import dev.miniwal.simdisk.model.When;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FaultTest extends OnDisk {
    @Test
    void anIoErrorStrikesOnceAndChangesNothing() throws IOException {
        givenDurable(a, "x");
        fails(When.read("a"), () -> read(a));
        fails(When.write("a"), () -> write(a, 0, "y"));
        fails(When.rename("a"), () -> rename(a, b));
        fails(When.delete("a"), () -> Files.delete(a));
        fails(When.create("b"), () -> Files.createDirectory(b));
        assertThat(show(root)).isEqualTo("a=x");
        assertThat(crashStates()).containsExactly("a=x");
    }

    @ParameterizedTest
    @EnumSource
    void afterAFailedSyncTheDataReadsBackAndARetrySucceedsButACutTakesIt(Profile profile) throws IOException {
        use(profile);
        givenDurable(a, "old");
        write(a, 0, "newer");
        fails(When.sync("a"), () -> sync(a));
        sync(a);
        disk.kill();
        sync(a);
        assertThat(read(a)).isEqualTo("newer");
        assertThat(crashStates()).containsExactly("a=old..");
        disk.cutPower();
        assertThat(disk.dropped()).map(Loss::kind).containsExactly(Loss.Kind.SYNC_FAILED);
    }

    @Test
    void afterAFailedSyncOnlySectorsThatAreWrittenAgainAreSaved() throws IOException {
        givenDurable(a, sectors("OO"));
        write(a, 0, sectors("NN"));
        fails(When.sync("a"), () -> sync(a));
        write(a, SECTOR + 7, "N");
        sync(a);
        assertThat(crashStates()).containsExactly("a=ON");
        write(a, 0, sectors("N"));
        sync(a);
        disk.cutPower(Survival.NOTHING);
        assertThat(show(root)).isEqualTo("a=NN");
        assertThat(disk.dropped()).isEmpty();
    }

    @Test
    void aDirectorysSyncErrorGoesToWhoeverSyncsFirstAndLeavesTheChangesPending() throws IOException {
        try (FileChannel creator = FileChannel.open(root);
                FileChannel bystander = FileChannel.open(root)) {
            Files.createFile(a);
            fails(When.sync("/"), () -> bystander.force(true));
            assertThat(crashStates()).containsExactlyInAnyOrder("", "a=");
            creator.force(true);
            assertThat(crashStates()).containsExactly("a=");
        }
    }

    @Test
    void aShortWriteSaysHowMuchItTook() throws IOException {
        disk.inject(When.write("a"), Fault.shortWrite(2));
        ByteBuffer source = bytes("hello");
        try (FileChannel channel = open(a)) {
            assertThat(channel.write(bytes(">"))).isEqualTo(1);
            assertThat(channel.write(source)).isEqualTo(2);
            assertThat(channel.write(source)).isEqualTo(3);
        }
        assertThat(read(a)).isEqualTo(">hello");
    }

    @Test
    void aBitFlipsForGoodInAWriteAndOnceInARead() throws IOException {
        disk.inject(When.write("a"), Fault.flippedBit());
        givenDurable(a, "\0".repeat(100));
        assertThat(setBits(a)).isEqualTo(1);
        givenDurable(b, "\0".repeat(100));
        disk.inject(When.read("b"), Fault.flippedBit());
        assertThat(setBits(b)).isEqualTo(1);
        assertThat(setBits(b)).isZero();
    }

    @Test
    void aBitFlippedAtRestIsInEveryVersion() throws IOException {
        givenDurable(a, "a-");
        write(a, 1, "+");
        disk.flipBit(a, 0, 1);
        assertThat(read(a)).isEqualTo("c+");
        assertThat(crashStates()).containsExactlyInAnyOrder("a=c-", "a=c+");
    }

    @Test
    void aCrashCanBeSetForTheSecondSyncOfADirectory() throws IOException {
        Path wal = Files.createDirectories(root.resolve("data/pg_wal"));
        Trigger cut = disk.inject(When.sync("pg_wal").nth(2), Fault.powerCut());
        sync(wal);
        sync(root);
        assertThat(cut.fired()).isFalse();
        assertThatThrownBy(() -> sync(wal)).isInstanceOf(DiskCrashedException.class);
        assertThat(cut.firedAt().map(Operation::describe)).hasValue("sync /data/pg_wal");
    }

    @Test
    void faultsCanBeChainedThroughCrashes() throws IOException {
        Trigger error = disk.inject(When.sync("a"), Fault.ioError());
        Trigger kill = disk.inject(When.change().after(error), Fault.kill());
        disk.inject(When.write("a").after(kill).nth(2), Fault.powerCut());
        write(a, 0, "1");
        assertThatIOException().isThrownBy(() -> sync(a)).withMessageStartingWith("Input/output error");
        assertThatIOException().isThrownBy(() -> write(a, 0, "2")).withMessageContaining("kill");
        disk.restart();
        write(a, 0, "3");
        assertThatIOException().isThrownBy(() -> write(a, 0, "4")).withMessageContaining("power cut");
        disk.assertAllFired();
    }

    @Test
    void aLastingFaultGoesOnUntilItIsCancelled() throws IOException {
        Trigger broken = disk.inject(When.write("a").nth(2).onwards(), Fault.ioError());
        write(a, 0, "1");
        assertThatIOException().isThrownBy(() -> write(a, 0, "2"));
        assertThatIOException().isThrownBy(() -> write(a, 0, "3"));
        broken.cancel();
        write(a, 1, "4");
        assertThat(read(a)).isEqualTo("14");
    }

    @Test
    void aFaultThatNeverFiredIsNamed() throws IOException {
        disk.inject(When.write("a").nth(3), Fault.ioError());
        write(a, 0, "x");
        assertThatThrownBy(disk::assertAllFired)
                .isInstanceOf(AssertionError.class)
                .hasMessage("never fired in 2 operations: IoError at write of a, match 3 (matches so far: 1)");
    }

    @ParameterizedTest
    @CsvSource({
        "pg_wal, /data/pg_wal, true",
        "wal, /data/pg_wal, false",
        "pg_wal, /pg_wal/01, false",
        "pg_wal/*, /data/pg_wal/01, true",
        "pg_wal/*, /pg_wal/status/01, false",
        "pg_wal/**, /pg_wal/status/01, true",
        "/pg_wal, /data/pg_wal, false",
        "0?.tmp, /01.tmp, true",
        "0?.tmp, /01xtmp, false"
    })
    void pathPatterns(String pattern, String path, boolean matches) {
        Operation sync = new Operation(1, Operation.Kind.SYNC, path, null, 0, 0, null, null);
        assertThat(When.sync(pattern).matches(sync)).isEqualTo(matches);
    }

    @Test
    void nonsenseIsRefusedAtOnce() throws IOException {
        givenDurable(a, "x");
        assertThatIllegalArgumentException().isThrownBy(() -> When.operation(0));
        assertThatIllegalArgumentException().isThrownBy(() -> When.any().nth(0));
        assertThatIllegalArgumentException().isThrownBy(() -> When.sync("pg_wal/"));
        assertThatIllegalArgumentException().isThrownBy(() -> Fault.shortWrite(0));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> disk.inject(When.any().onceDone(), Fault.flippedBit()));
        assertThatIllegalArgumentException().isThrownBy(() -> disk.setCapacity(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> disk.crashStates(0));
        assertThatIllegalArgumentException().isThrownBy(() -> disk.flipBit(a, 1, 0));
    }

    private void fails(When when, ThrowingCallable call) {
        disk.inject(when, Fault.ioError());
        assertThatIOException().isThrownBy(call).withMessageStartingWith("Input/output error");
    }

    private static int setBits(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        return IntStream.range(0, bytes.length)
                .map(i -> Integer.bitCount(bytes[i] & 0xFF))
                .sum();
    }

    @Test
    void namesThatAFailedSyncLostAreSavedOnlyByAnotherChange() throws IOException {
        givenDurable(a, "data");
        Io.rename(a, b);
        disk.inject(When.sync("/"), Fault.lostNames());
        assertThatThrownBy(() -> sync(root)).hasMessageContaining("Input/output error");
        sync(root);

        assertThat(read(b)).isEqualTo("data");
        assertThat(crashStates()).containsExactly("a=data");
        assertThat(disk.crashStates(1).get(0).dropped()).map(Loss::kind).containsExactly(Loss.Kind.SYNC_FAILED);

        Io.rename(b, c);
        sync(root);
        assertThat(crashStates()).containsExactly("c=data");
    }

    @Test
    void underTheWindowsRuleOnlyAWritableChannelSyncs() throws IOException {
        givenDurable(a, "old");
        disk.ignoreReadOnlySyncs();
        write(a, 0, "new");

        sync(a);
        assertThat(crashStates()).containsExactlyInAnyOrder("a=old", "a=new");

        try (FileChannel channel = Io.open(a)) {
            channel.force(true);
        }
        assertThat(crashStates()).containsExactly("a=new");
    }
}
