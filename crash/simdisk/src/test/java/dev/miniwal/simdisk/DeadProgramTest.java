package dev.miniwal.simdisk;

import static dev.miniwal.simdisk.Io.bytes;
import static dev.miniwal.simdisk.Io.open;
import static dev.miniwal.simdisk.Io.rename;
import static dev.miniwal.simdisk.Io.show;
import static dev.miniwal.simdisk.Io.sync;
import static dev.miniwal.simdisk.Io.write;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.simdisk.model.DiskCrashedException;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.When;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeadProgramTest extends OnDisk {
    private final ExecutorService background = Executors.newSingleThreadExecutor();

    @AfterEach
    void endBackground() {
        background.shutdownNow();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void channelsAndLocksEndForGood(boolean powerCut) throws IOException {
        givenDurable(a, "x");
        try (FileChannel channel = open(a);
                AsynchronousFileChannel async = AsynchronousFileChannel.open(a, WRITE);
                FileLock lock = channel.lock()) {
            crash(powerCut);
            assertThatThrownBy(() -> channel.write(bytes("y"))).isInstanceOf(DiskCrashedException.class);
            assertThatThrownBy(() -> channel.force(true)).hasMessageContaining("/a was opened before");
            assertThatThrownBy(() -> async.write(bytes("y"), 0).get()).hasCauseInstanceOf(DiskCrashedException.class);
            assertThat(lock.isValid()).isFalse();
            try (FileChannel fresh = open(a)) {
                assertThat(fresh.tryLock().isValid()).isTrue();
            }
        }
        assertThat(show(root)).isEqualTo("a=x");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBackgroundThreadIsFencedOffEvenIfItHadDoneNoIo(boolean powerCut) throws Exception {
        background.submit(() -> {}).get();
        crash(powerCut);
        assertThatThrownBy(() -> background.submit(() -> Files.createFile(a)).get())
                .hasCauseInstanceOf(DiskCrashedException.class)
                .hasMessageContaining("admitAllThreads()");
        assertThat(show(root)).isEmpty();
    }

    @Test
    void aThreadOlderThanTheDiskIsFencedOffOnceItHasUsedIt() throws Exception {
        background.submit(() -> {}).get();
        SimDisk younger = SimDisk.create(1);
        younger.kill();
        background.submit(() -> Files.createFile(younger.root().resolve("a"))).get();
        younger.kill();
        assertThatThrownBy(
                        () -> background.submit(() -> Io.list(younger.root())).get())
                .hasCauseInstanceOf(DiskCrashedException.class);
    }

    @Test
    void threadsStartedAfterTheCrashAreAlive() throws Exception {
        disk.cutPower();
        background.submit(() -> Files.createFile(a)).get();
        assertThat(show(root)).isEqualTo("a=");
    }

    @Test
    void pooledThreadsCanBeLetBackInUntilTheNextCrash() throws Exception {
        background.submit(() -> Files.createFile(a)).get();
        disk.kill();
        disk.admitAllThreads();
        background.submit(() -> Files.createFile(b)).get();
        disk.kill();
        assertThatThrownBy(() -> background.submit(() -> Files.createFile(c)).get())
                .hasCauseInstanceOf(DiskCrashedException.class);
        background.submit(disk::admitCurrentThread).get();
        background.submit(() -> Files.createFile(c)).get();
        assertThat(show(root)).isEqualTo("a= b= c=");
    }

    @Test
    void aCrashPointLeavesTheDiskDownUntilItIsRestarted() throws IOException {
        givenDurable(a, "x");
        disk.inject(When.rename("b"), Fault.powerCut(Survival.EVERYTHING));
        assertThatThrownBy(() -> rename(a, b)).isInstanceOf(DiskCrashedException.class);
        assertThat(disk.isDown()).isTrue();
        assertThatThrownBy(() -> Files.delete(a))
                .hasMessage("the disk is down after the power cut at #3 rename /a to /b, until SimDisk.restart()");
        disk.restart();
        assertThat(show(root)).isEqualTo("a=x");
    }

    @Test
    void aHaltShutsOutTheCallingThreadToo() throws IOException {
        givenDurable(a, "x");
        disk.halt();
        assertThatThrownBy(() -> Files.delete(a)).isInstanceOf(DiskCrashedException.class);
        disk.cutPower();
        assertThat(show(root)).isEqualTo("a=x");
    }

    @Test
    void aCrashOnceDoneHidesASuccess() throws IOException {
        givenDurable(a, "x");
        write(a, 0, "y");
        disk.inject(When.sync("a").onceDone(), Fault.powerCut(Survival.NOTHING));
        assertThatThrownBy(() -> sync(a)).isInstanceOf(DiskCrashedException.class);
        disk.restart();
        assertThat(show(root)).isEqualTo("a=y");
    }

    @Test
    void thePowerCanFailAfterAnInjectedKill() throws IOException {
        disk.inject(When.operation(2), Fault.kill());
        assertThatThrownBy(() -> write(a, 0, "x")).isInstanceOf(DiskCrashedException.class);
        assertThat(show(disk.fork().root())).isEqualTo("a=");
        disk.cutPower(Survival.NOTHING);
        assertThat(show(root)).isEmpty();
    }

    @Test
    void aSecondCutOfADarkDiskKeepsTheReportOfTheFirst() {
        disk.inject(When.write("a"), Fault.powerCut(Survival.NOTHING));
        assertThatThrownBy(() -> write(a, 0, "x")).isInstanceOf(DiskCrashedException.class);
        disk.cutPower();
        assertThat(disk.isDown()).isFalse();
        assertThat(disk.dropped()).hasToString("[unsynced: #1 create /a]");
    }

    @Test
    void restartingADiskThatIsUpIsAMistake() {
        assertThatIllegalStateException()
                .isThrownBy(disk::restart)
                .withMessageContaining("no injected crash has fired");
    }

    private void crash(boolean powerCut) {
        if (powerCut) {
            disk.cutPower();
        } else {
            disk.kill();
        }
    }
}
