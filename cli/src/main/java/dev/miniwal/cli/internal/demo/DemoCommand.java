package dev.miniwal.cli.internal.demo;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.SetOption;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.cli.internal.demo.Ledger.Audit;
import dev.miniwal.cli.internal.demo.News.Kind;
import dev.miniwal.engine.DataDirectory;
import dev.miniwal.engine.DataDirectory.LogReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        header = "Write, switch, checkpoint, recycle, crash, recover, verify.",
        description = "Keeps a ledger in a child process, kills it, recovers the ledger from the log, and checks it"
                + " against every commit that was acknowledged. Exits with 1 if any is missing.",
        sortOptions = false)
public final class DemoCommand extends Subcommand {
    private static final int SEGMENTS_BEFORE_THE_KILL = 7;

    @Option(
            names = {"-D", "--directory"},
            paramLabel = "DIR",
            description = "Work in DIR, which must be missing or empty, and leave it there.")
    @Nullable
    Path keptDirectory;

    @Mixin
    SetOption overrides = new SetOption();

    @Override
    public Integer call() throws IOException {
        Path directory = keptDirectory != null ? keptDirectory : Files.createTempDirectory("miniwal-demo");
        try {
            new Ledger().engine(directory, overrides.values()).create();
            List<Long> acknowledged = writeAndCrash(directory);
            check(recover(directory).audit(acknowledged), acknowledged.size());
            return DONE;
        } finally {
            if (keptDirectory == null) {
                IoUtil.delete(directory.toFile(), true);
            }
        }
    }

    private List<Long> writeAndCrash(Path directory) throws IOException {
        try (TellersProcess tellers = new TellersProcess(directory, 1, overrides.values(), this::tell)) {
            say("1. WRITE. In process " + tellers.pid() + ", " + Tellers.THREADS
                    + " threads move money between accounts that exist only in memory.");
            say("   Each transfer is committed to the log, and then acknowledged. Segments are 1 MB.\n");
            tellers.await(SEGMENTS_BEFORE_THE_KILL, Kind.SWITCHED);
            tellers.await(ThreadLocalRandom.current().nextInt(100, 300), Kind.ACKNOWLEDGED);
            tellers.kill();
            say("\n2. CRASH. SIGKILL, after " + tellers.acknowledged().size()
                    + " acknowledged transfers. The accounts are gone with the process.");
            return tellers.acknowledged();
        }
    }

    private void tell(News news) {
        switch (news.kind()) {
            case SWITCHED -> say("   switch      " + news.text() + " is full");
            case CHECKPOINTED ->
                say("   checkpoint  the accounts are saved; log before " + news.text() + " is no longer needed");
            case RECYCLED -> say("   recycle     " + news.text());
            case REMOVED -> say("   remove      " + news.text());
            case OTHER -> err().println(news.text());
            case OPENING, ACKNOWLEDGED -> {}
        }
    }

    private Ledger recover(Path directory) {
        LogReport log = DataDirectory.at(directory).verify(record -> {});
        say("\n3. RECOVER. Load the saved accounts, then replay " + count(log.records(), "record") + ", from "
                + log.redo() + " to " + log.end() + ".");
        Ledger ledger = new Ledger();
        ledger.engine(directory, overrides.values()).open().close();
        return ledger;
    }

    private void check(Audit audit, int acknowledged) {
        say("\n4. VERIFY.");
        figure(acknowledged - audit.lost(), "of " + acknowledged + " acknowledged transfers are in the ledger");
        figure(audit.broken(), "are there in part, or twice");
        figure(audit.unacknowledged(), "more reached the log but were not yet acknowledged, which is allowed");
        figure(audit.sumOfBalances(), "is the sum of all balances");
        if (!audit.passed()) {
            throw new Refusal("the ledger is wrong: " + count(audit.lost(), "acknowledged transfer") + " lost, "
                    + audit.broken() + " broken");
        }
        say("\nEvery acknowledged commit survived, exactly once.");
        say(
                keptDirectory == null
                        ? "Next, try a shell: miniwal sql -D data"
                        : "To see the log: miniwal dump -p " + keptDirectory);
    }

    private void figure(long number, String meaning) {
        out().format("   %6d %s%n", number, meaning);
    }

    private void say(String line) {
        out().println(line);
        out().flush();
    }
}
