package dev.miniwal.cli.internal.demo;

import dev.miniwal.cli.internal.demo.News.Kind;
import dev.miniwal.engine.Engine;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalListener;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** The child process: threads that commit transfers, and announce each one, until they are killed. */
public final class Tellers implements WalListener {
    static final int THREADS = 4;

    private Tellers() {}

    /** The arguments are the directory, the first transfer's id, and any number of NAME=VALUE. */
    public static void main(String[] args) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            new News(Kind.OTHER, String.valueOf(failure.getMessage())).send();
            Runtime.getRuntime().halt(1);
        });
        Map<String, String> settings = new LinkedHashMap<>();
        Arrays.stream(args)
                .skip(2)
                .map(setting -> setting.split("=", 2))
                .forEach(pair -> settings.put(pair[0], pair[1]));
        AtomicLong nextId = new AtomicLong(Long.parseLong(args[1]));
        Ledger ledger = new Ledger();
        new News(Kind.OPENING, args[0]).send();
        Engine engine = ledger.engine(Path.of(args[0]), settings)
                .listener(new Tellers())
                .open();
        for (int i = 1; i <= THREADS; i++) {
            new Thread(() -> work(engine, ledger, nextId), "teller " + i).start();
        }
        // If the watcher dies, its pipe closes, and nobody is left to stop the tellers.
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(1);
    }

    private static void work(Engine engine, Ledger ledger, AtomicLong nextId) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        while (true) {
            long id = nextId.getAndIncrement();
            engine.commit(ledger.transfer(
                    id, random.nextInt(Ledger.ACCOUNTS), random.nextInt(Ledger.ACCOUNTS), random.nextInt(1, 1000)));
            new News(Kind.ACKNOWLEDGED, Long.toString(id)).send();
        }
    }

    @Override
    public void switched(String finishedSegment) {
        new News(Kind.SWITCHED, finishedSegment).send();
    }

    @Override
    public void checkpointed(Lsn redo) {
        new News(Kind.CHECKPOINTED, redo.toString()).send();
    }

    @Override
    public void recycled(String oldName, String newName) {
        new News(Kind.RECYCLED, oldName + " as " + newName).send();
    }

    @Override
    public void removed(String segment) {
        new News(Kind.REMOVED, segment).send();
    }
}
