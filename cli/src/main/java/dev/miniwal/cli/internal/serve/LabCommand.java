package dev.miniwal.cli.internal.serve;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.cli.internal.crash.Simulation;
import dev.miniwal.lab.spi.Limits;
import dev.miniwal.lab.spi.web.LabServer;
import java.io.IOException;
import java.net.BindException;
import java.util.concurrent.CountDownLatch;
import org.jline.utils.Signals;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "lab",
        header = "Serve the lessons and a playground to a browser.",
        description = "Each tab gets an engine on a simulated disk of its own, and no real file is touched."
                + " It listens on loopback only. Ctrl-C stops it.")
public final class LabCommand extends Subcommand {
    private static final int LAST_PORT = 65_535;

    @Option(
            names = {"-p", "--port"},
            paramLabel = "PORT",
            description = "The port, ${DEFAULT-VALUE} by default. 0 picks a free one.")
    int port = 5545;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (port < 0 || port > LAST_PORT) {
            throw wrongUsage("the port must be from 0 to " + LAST_PORT + ", not " + port);
        }
        Simulation.silenceTheEngine();
        try (LabServer lab = new LabServer(port, Limits.STANDARD, err())) {
            CountDownLatch stop = new CountDownLatch(1);
            Signals.register("TERM", stop::countDown);
            Signals.register("INT", stop::countDown);
            out().println("The lab is open at " + lab.url());
            out().flush();
            stop.await();
            return DONE;
        } catch (BindException taken) {
            throw new Refusal(
                    "cannot listen on port " + port + ": " + taken.getMessage() + ". Choose another with -p.");
        }
    }
}
