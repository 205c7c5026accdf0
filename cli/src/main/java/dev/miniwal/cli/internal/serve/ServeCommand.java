package dev.miniwal.cli.internal.serve;

import dev.miniwal.cli.internal.DirectoryOption;
import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.SetOption;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.cli.internal.TextFile;
import dev.miniwal.database.Database;
import dev.miniwal.server.Server;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.WalListener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        header = "Serve psql, pgbench and JDBC.",
        description = {
            "Speaks PostgreSQL's protocol, without TLS. A missing or empty DIR is initialised. SIGHUP reloads the"
                    + " settings; SIGTERM and Ctrl-C stop it cleanly.",
            "",
            "With no password, anyone on this machine gets in under any name. An address other than loopback needs"
                    + " one, from --password-file or the variable " + ServeCommand.PASSWORD_VARIABLE + "."
        },
        abbreviateSynopsis = true,
        sortOptions = false)
public final class ServeCommand extends Subcommand {
    static final String PASSWORD_VARIABLE = "MINIWAL_PASSWORD";

    private enum Event {
        RELOAD,
        STOP
    }

    @Mixin
    DirectoryOption directory = new DirectoryOption();

    @Option(
            names = {"-p", "--port"},
            paramLabel = "PORT",
            description = "The port, ${DEFAULT-VALUE} by default. 0 picks a free one.")
    int port = 5544;

    @Option(names = "--listen", paramLabel = "ADDRESS", description = "The address, ${DEFAULT-VALUE} by default.")
    String address = "127.0.0.1";

    @Option(names = "--password-file", paramLabel = "FILE", description = "A file whose first line is the password.")
    @Nullable
    Path passwordFile;

    @Mixin
    SetOption overrides = new SetOption();

    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        // The port comes first, so that a refusal makes no directory.
        try (Server server = listen();
                Database database = open()) {
            serve(server, database);
            // The clients go first, so that the shutdown checkpoint is the last thing in the log.
            server.closeWith(() -> stop(database));
            return DONE;
        }
    }

    private void serve(Server server, Database database) throws InterruptedException {
        server.serve(database);
        // Until now these two signals just ended the process, which recovery is made to survive.
        Signals.register("TERM", () -> events.add(Event.STOP));
        Signals.register("INT", () -> events.add(Event.STOP));
        out().println("miniwal is ready on " + (address.contains(":") ? "[" + address + "]" : address) + ":"
                + server.port());
        out().flush();
        while (events.take() == Event.RELOAD) {
            err().println("reloading the settings");
            database.engine().reloadSettings();
        }
    }

    private static void stop(Database database) {
        // A panic leaves through here, with its reason and status 1.
        database.engine().requireRunning();
        database.close();
    }

    private Server listen() throws IOException {
        if (address.isEmpty()) {
            throw wrongUsage("the address is empty");
        }
        Server.Builder builder = Server.builder();
        try {
            builder.port(port).address(InetAddress.getByName(address));
        } catch (IllegalArgumentException e) {
            throw wrongUsage(String.valueOf(e.getMessage()));
        } catch (UnknownHostException e) {
            throw new Refusal("cannot find the address \"" + address + '"');
        }
        password().ifPresent(builder::password);
        try {
            return builder.listen();
        } catch (IllegalStateException e) {
            throw new Refusal(e.getMessage() + ". Give --password-file, or set " + PASSWORD_VARIABLE + ".");
        } catch (UncheckedIOException e) {
            throw new Refusal(String.valueOf(e.getMessage()));
        }
    }

    /** Never from the command line, which any user of the machine can read. */
    private Optional<String> password() throws IOException {
        String password = passwordFile == null ? System.getenv(PASSWORD_VARIABLE) : firstLine(passwordFile);
        String source = "the password in " + Objects.toString(passwordFile, PASSWORD_VARIABLE);
        if (password != null && password.isEmpty()) {
            throw new Refusal(source + " is empty");
        } else if (password != null && password.contains("\uFFFD")) {
            throw new Refusal(source + " has characters that cannot be read; put it in a UTF-8 --password-file");
        }
        return Optional.ofNullable(password);
    }

    private static String firstLine(Path file) throws IOException {
        return TextFile.read(file, "a password file").lines().findFirst().orElse("");
    }

    private Database open() {
        // Unhandled, a SIGHUP during a long recovery would end the process.
        Signals.register("HUP", () -> events.add(Event.RELOAD));
        Database.Builder builder = Database.builder(directory.path()).listener(new WalListener() {
            @Override
            public void panicked(EngineStoppedException reason) {
                events.add(Event.STOP);
            }
        });
        overrides.values().forEach(builder::set);
        return builder.open();
    }
}
