package dev.miniwal.simdisk;

import static dev.miniwal.simdisk.FileSystemContract.refuses;
import static dev.miniwal.simdisk.Io.bytes;
import static dev.miniwal.simdisk.Io.open;
import static dev.miniwal.simdisk.Io.read;
import static dev.miniwal.simdisk.Io.show;
import static dev.miniwal.simdisk.Io.text;
import static dev.miniwal.simdisk.Io.write;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.CompletionHandler;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.FileLockInterruptionException;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What channels do on any file system. */
interface ChannelContract extends FileSystemContract {
    @Test
    default void positionalCallsLeaveThePositionAloneAndAHoleReadsAsZeros() throws IOException {
        try (FileChannel channel = open(at("a"))) {
            channel.write(bytes("ab"));
            channel.write(ByteBuffer.allocateDirect(1).put(0, (byte) 'z'), 5);
            ByteBuffer found = ByteBuffer.allocateDirect(10);
            assertThat(channel.read(found, 1)).isEqualTo(5);
            assertThat(text(found)).isEqualTo("b\0\0\0z");
            assertThat(channel.read(found, 6)).isEqualTo(-1);
            assertThat(channel.position()).isEqualTo(2);
        }
    }

    @Test
    default void writesGatherAndReadsScatter() throws IOException {
        try (FileChannel channel = open(at("a"))) {
            ByteBuffer[] sources = {bytes("no"), bytes("one"), bytes(""), bytes("two")};
            assertThat(channel.write(sources, 1, 3)).isEqualTo(6);
            assertThat(sources).extracting(ByteBuffer::remaining).containsExactly(2, 0, 0, 0);
            ByteBuffer[] targets = {ByteBuffer.allocate(4), ByteBuffer.allocate(4)};
            assertThat(channel.position(0).read(targets)).isEqualTo(6);
            assertThat(targets).extracting(Io::text).containsExactly("onet", "wo");
        }
    }

    @Test
    default void truncatingOnlyShrinksAndWhatItCutNeverReturns() throws IOException {
        try (FileChannel channel = open(at("a"))) {
            channel.write(bytes("abcdef"));
            assertThat(channel.truncate(9).size()).isEqualTo(6);
            assertThat(channel.truncate(2).position()).isEqualTo(2);
            channel.write(bytes("z"), 4);
        }
        assertThat(show(root())).isEqualTo("a=ab..z");
    }

    @Test
    default void aDeletedFileLivesOnInItsChannel() throws IOException {
        try (FileChannel channel = open(at("a"))) {
            Files.delete(at("a"));
            write(at("a"), 0, "other");
            Io.sync(root());
            channel.write(bytes("own"));
            channel.force(true);
            assertThat(channel.size()).isEqualTo(3);
        }
        assertThat(show(root())).isEqualTo("a=other");
    }

    @Test
    default void bytesAreTransferredBetweenChannels() throws IOException {
        write(at("a"), 0, "abcdef");
        try (FileChannel from = open(at("a"));
                FileChannel to = open(at("b"))) {
            assertThat(from.transferTo(4, 99, to)).isEqualTo(2);
            assertThat(to.transferFrom(from, 2, 3)).isEqualTo(3);
            assertThat(from.position()).isEqualTo(3);
        }
        assertThat(read(at("b"))).isEqualTo("efabc");
    }

    @Test
    default void locksOfOneProcessMayNotOverlap() throws IOException {
        try (FileChannel first = open(at("a"));
                AsynchronousFileChannel second = AsynchronousFileChannel.open(at("a"), WRITE)) {
            FileLock head = first.lock(0, 10, true);
            refuses(OverlappingFileLockException.class, second::tryLock);
            FileLock tail = second.tryLock(10, 10, false);
            head.release();
            assertThat(head.isValid()).isFalse();
            assertThat(tail.acquiredBy()).isSameAs(second);
            refuses(OverlappingFileLockException.class, first::tryLock);
        }
        try (FileChannel later = open(at("a"))) {
            assertThat(later.tryLock().isValid()).isTrue();
        }
    }

    @Test
    default void wrongCallsOnChannelsAreRefused() throws IOException {
        FileChannel writer = FileChannel.open(at("a"), CREATE, WRITE);
        try (writer;
                FileChannel reader = FileChannel.open(at("a"))) {
            refuses(NonReadableChannelException.class, () -> writer.read(ByteBuffer.allocate(1)));
            refuses(NonWritableChannelException.class, () -> reader.write(bytes("x")));
            refuses(NonWritableChannelException.class, () -> reader.truncate(0));
            refuses(NonWritableChannelException.class, reader::lock);
            refuses(IllegalArgumentException.class, () -> writer.write(bytes("x"), -1));
            refuses(IllegalArgumentException.class, () -> writer.position(-1));
            refuses(IllegalArgumentException.class, () -> reader.read(bytes("x").asReadOnlyBuffer()));
            refuses(IndexOutOfBoundsException.class, () -> writer.write(new ByteBuffer[0], 0, 1));
            refuses(NullPointerException.class, () -> writer.write((ByteBuffer) null));
            refuses(IOException.class, () -> writer.write(bytes("xy"), Long.MAX_VALUE - 1));
        }
        refuses(ClosedChannelException.class, writer::size);
        refuses(IllegalArgumentException.class, () -> FileChannel.open(at("a"), READ, APPEND));
        refuses(UnsupportedOperationException.class, () -> AsynchronousFileChannel.open(at("a"), APPEND));
    }

    @Test
    default void anInterruptStopsLockButNotTryLock() throws IOException {
        try (FileChannel channel = open(at("a"))) {
            Thread.currentThread().interrupt();
            try {
                channel.tryLock().release();
                refuses(FileLockInterruptionException.class, channel::lock);
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
            assertThat(channel.isOpen()).isFalse();
        }
    }

    @Test
    default void anInterruptClosesAFileChannelButNoOther() throws IOException {
        write(at("a"), 0, "x");
        try (FileChannel channel = open(at("a"));
                AsynchronousFileChannel async = AsynchronousFileChannel.open(at("a"))) {
            Thread.currentThread().interrupt();
            try {
                async.force(true);
                assertThat(read(at("a"))).isEqualTo("x");
                refuses(ClosedByInterruptException.class, () -> channel.force(true));
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
            assertThat(channel.isOpen()).isFalse();
            assertThat(async.isOpen()).isTrue();
        }
    }

    @Test
    default void anAsynchronousChannelAnswersThroughFuturesAndHandlers() throws Exception {
        AsynchronousFileChannel channel = AsynchronousFileChannel.open(at("a"), CREATE, READ, WRITE);
        ByteBuffer found = ByteBuffer.allocate(9);
        try (channel) {
            assertThat(channel.write(bytes("abc"), 1).get()).isEqualTo(3);
            assertThat(channel.truncate(3).size()).isEqualTo(3);
            assertThat(readWithHandler(channel, found).get()).isEqualTo(3);
            assertThat(text(found)).isEqualTo("\0ab");
            assertThat(channel.read(found, 3).get()).isEqualTo(-1);
            assertThat(channel.lock().get().isValid()).isTrue();
            refuses(IllegalArgumentException.class, () -> channel.read(found, -1));
        }
        assertThatThrownBy(channel.write(bytes("x"), 0)::get).hasCauseInstanceOf(ClosedChannelException.class);
        assertThatThrownBy(readWithHandler(channel, found)::get).hasCauseInstanceOf(ClosedChannelException.class);
    }

    @Test
    default void aDirectoryIsSyncedByOpeningIt() throws Exception {
        try (AsynchronousFileChannel directory = AsynchronousFileChannel.open(root(), READ)) {
            directory.force(true);
            assertThatThrownBy(directory.read(ByteBuffer.allocate(1), 0)::get).hasCauseInstanceOf(IOException.class);
        }
    }

    private static CompletableFuture<Integer> readWithHandler(AsynchronousFileChannel channel, ByteBuffer target) {
        CompletableFuture<Integer> answer = new CompletableFuture<>();
        channel.read(target, 0, answer, new CompletionHandler<>() {
            @Override
            public void completed(Integer count, CompletableFuture<Integer> attachment) {
                attachment.complete(count);
            }

            @Override
            public void failed(Throwable failure, CompletableFuture<Integer> attachment) {
                attachment.completeExceptionally(failure);
            }
        });
        return answer;
    }

    @Test
    default void aReadOnlyMapFollowsLaterWritesAndOutlivesItsChannel() throws IOException {
        Io.write(at("a"), 0, "abcdef");
        ByteBuffer map;
        try (FileChannel channel = FileChannel.open(at("a"))) {
            map = channel.map(FileChannel.MapMode.READ_ONLY, 1, 4);
            assertThatThrownBy(() -> channel.map(FileChannel.MapMode.READ_ONLY, 3, 4))
                    .isInstanceOf(IOException.class);
        }
        Io.write(at("a"), 3, "XYZ");

        assertThat(map.isReadOnly()).isTrue();
        assertThat(StandardCharsets.UTF_8.decode(map).toString()).isEqualTo("bcXY");
    }

    @Test
    default void aTransferPastTheEndAndALockOfNoSizeGoByTheJdk() throws IOException {
        int jdk = Runtime.version().feature();
        Io.write(at("a"), 0, "abc");
        try (FileChannel from = open(at("a"));
                FileChannel to = open(at("b"))) {
            assertThat(to.transferFrom(from, 5, 3)).isEqualTo(jdk >= 21 ? 3 : 0);
            assertThat(to.lock(7, 0, false).size()).isEqualTo(jdk >= 19 ? Long.MAX_VALUE - 7 : 0);
        }
    }
}
