package dev.miniwal.simdisk.spi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Operation.Kind;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.spi.InodeDisk.Entry;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class InodeDiskTest {
    private static final long FILE = InodeDisk.ROOT + 1;
    private final InodeDisk disk = InodeDisk.empty(Profile.STRICT);
    private long count;

    @Test
    void aSynchronousWriteLeavesOtherSectorsInDoubt() {
        disk.createFile(next(Kind.CREATE, 0, 0), new Entry(InodeDisk.ROOT, "a"), Data.EMPTY);
        disk.syncEverything(count);
        disk.write(next(Kind.WRITE, 0, 1), FILE, Data.wrap(UTF_8.encode("x")));
        disk.write(next(Kind.WRITE, 512, 1), FILE, Data.wrap(UTF_8.encode("y")));
        disk.write(next(Kind.WRITE, 513, 1), FILE, Data.wrap(UTF_8.encode("z")));
        disk.syncLastWrite(FILE, false);

        assertThat(disk.crashStates().all(9).orElseThrow())
                .map(state -> text(InodeDisk.of(state).content(FILE)))
                .containsExactlyInAnyOrder("xyz", "yz");
    }

    @Test
    void eachNameOfAFileHasItsOwnFate() {
        disk.createFile(next(Kind.CREATE, 0, 0), null, Data.EMPTY);
        disk.syncEverything(count);
        InodeDisk fork = disk.fork();
        fork.link(next(Kind.CREATE, 0, 0), FILE, new Entry(InodeDisk.ROOT, "a"));
        fork.link(next(Kind.CREATE, 0, 0), FILE, new Entry(InodeDisk.ROOT, "b"));

        assertThat(fork.crashStates().telling())
                .map(state ->
                        String.join("", InodeDisk.of(state).list(InodeDisk.ROOT).keySet()))
                .containsExactlyInAnyOrder("", "a", "b", "ab");
    }

    private Operation next(Kind kind, long offset, long length) {
        return new Operation(++count, kind, "/a", null, offset, length, null, null);
    }

    private static String text(Data data) {
        ByteBuffer bytes = ByteBuffer.allocate((int) data.size());
        data.copyTo(bytes);
        return new String(bytes.array(), UTF_8).replace("\0", "");
    }
}
