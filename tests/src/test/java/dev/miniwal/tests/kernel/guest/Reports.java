package dev.miniwal.tests.kernel.guest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.tests.Program;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The latest that a guest's program has said on each topic about each disk. */
public final class Reports {
    /** Ten times what the longest program needs of an idle machine. */
    private static final Duration PATIENCE = Duration.ofMinutes(8);

    private final Map<String, String> latest = new TreeMap<>();
    private final Path console;
    private final CompletableFuture<String> complaints;
    private final CompletableFuture<Void> listener;
    private boolean ended;

    Reports(Process qemu, Path console) {
        this.console = console;
        this.complaints = Program.drain(qemu.getErrorStream());
        this.listener = CompletableFuture.runAsync(() -> listen(qemu), task -> new Thread(task, "reports").start());
    }

    public synchronized Optional<String> find(DiskImage disk, String topic) {
        return Optional.ofNullable(latest.get(disk.name() + " " + topic));
    }

    /** Waits for a first report if there is none yet. */
    public String get(DiskImage disk, String topic) {
        await(disk.name() + " " + topic, () -> find(disk, topic).isPresent());
        return find(disk, topic).orElseThrow();
    }

    public long number(DiskImage disk, String topic) {
        return Long.parseLong(get(disk, topic));
    }

    /** Fails, showing the guest's console, if the guest ends or time runs out first. */
    public synchronized void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try {
            while (!condition.getAsBoolean()) {
                long left = deadline - System.nanoTime();
                if (ended || left <= 0) {
                    throw new AssertionError("waited in vain for \"%s\"%nreports: %s%nconsole:%n%s%s"
                            .formatted(
                                    what,
                                    latest,
                                    Files.readString(console, ISO_8859_1),
                                    ended ? complaints.join() : ""));
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("could not wait for \"" + what + "\"", e);
        }
    }

    synchronized boolean has(String key) {
        return latest.containsKey(key);
    }

    void awaitEnd() {
        listener.join();
    }

    private void listen(Process qemu) {
        try (BufferedReader lines = qemu.inputReader(UTF_8)) {
            lines.lines().forEach(this::hear);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            end();
        }
    }

    private synchronized void hear(String line) {
        String[] keyAndValue = line.split("=", 2);
        if (keyAndValue.length == 2) {
            latest.put(keyAndValue[0], keyAndValue[1]);
            notifyAll();
        }
    }

    private synchronized void end() {
        ended = true;
        notifyAll();
    }
}
