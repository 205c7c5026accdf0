package dev.miniwal.benchmarks;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.Transaction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;

/** Inserting and committing 128 bytes, on a fresh directory with default settings, beside what the disk can do. */
public class LogBenchmark {
    private static final int PAYLOAD_BYTES = 128;

    @State(Scope.Benchmark)
    public static class OpenEngine {
        private ScratchDirectory directory;
        private Engine engine;

        @Setup
        public void open() throws IOException {
            directory = ScratchDirectory.create();
            engine = Engine.builder(directory.path()).open();
        }

        @TearDown
        public void close() throws IOException {
            engine.close();
            directory.close();
        }
    }

    @State(Scope.Thread)
    public static class Client {
        private final byte[] payload = new byte[PAYLOAD_BYTES];
        private Transaction transaction;

        @Setup
        public void connect(OpenEngine shared) {
            transaction = shared.engine.newTransaction();
        }

        long commit() {
            transaction.emitMessage(true, "bench", payload);
            return transaction.commit();
        }
    }

    /** A file that is already written and synced, which is the best case for {@code fdatasync}. */
    @State(Scope.Thread)
    public static class BareFile {
        private static final int SIZE = 16 << 20;
        private static final int PAGE = 8192;

        private final ByteBuffer payload = ByteBuffer.allocateDirect(PAYLOAD_BYTES);
        private ScratchDirectory directory;
        private FileChannel channel;
        private long position;

        @Setup
        public void open() throws IOException {
            directory = ScratchDirectory.create();
            channel = FileChannel.open(
                    directory.path().resolve("bare"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            while (channel.size() < SIZE) {
                channel.write(ByteBuffer.allocate(PAGE));
            }
            channel.force(true);
        }

        @TearDown
        public void close() throws IOException {
            channel.close();
            directory.close();
        }
    }

    @Benchmark
    public void bareWriteAndSync(BareFile file) throws IOException {
        file.position += file.channel.write(file.payload.clear(), file.position % BareFile.SIZE);
        file.channel.force(false);
    }

    @Benchmark
    public long commit(Client client) {
        return client.commit();
    }

    @Benchmark
    @Threads(64)
    public long commitFrom64Threads(Client client) {
        return client.commit();
    }

    /** No flush is asked for, but the log still has to reach the disk, and segments have to be made for it. */
    @Benchmark
    public long insert(Client client) {
        return client.transaction.emitMessage(false, "bench", client.payload);
    }
}
