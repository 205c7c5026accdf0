package dev.miniwal.testkit.spi.stage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.miniwal.database.Database;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.replication.spi.link.ConnInfo;
import dev.miniwal.replication.spi.link.Link;
import dev.miniwal.testkit.internal.contract.ArchiveModel;
import dev.miniwal.testkit.internal.contract.Model;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One data directory, the database that may be running on it, and its named connections. */
public final class StagedServer {
    /** Outcome unknown, a full disk, an engine that has stopped, and I/O errors. */
    private static final Pattern STATES_OF_TROUBLE = Pattern.compile("08007|53100|57P0.|58030");

    private static final int KEPT_LOG_LINES = 1000;

    private final String directory;
    private final String host;
    private final Route route;
    private final Deque<String> log = new ArrayDeque<>();
    private final World world;
    private final Mishaps mishaps;
    private final Journal journal;
    private final Map<String, String> overrides;
    private final ArchiveModel archive;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, Connection> connections = new HashMap<>();
    /** The last work of each connection, until a step has seen how it ended. */
    private final Map<String, Job> jobs = new LinkedHashMap<>();

    private @Nullable Database database;
    private boolean everStarted;
    private boolean ending;
    private long startedAtOperation;
    private Consumer<Boolean> onEnd = cleanly -> {};

    /** How one database reaches another. */
    interface Route {
        void dial(StagedServer from, ConnInfo primary, Consumer<Link> opened) throws IOException;
    }

    StagedServer(String directory, Computer site, Map<String, String> overrides, Route route) {
        this.directory = directory;
        this.host = directory.equals(Computer.FIRST_DIRECTORY) ? site.name : directory;
        this.world = site.world;
        this.mishaps = site.mishaps;
        this.journal = site.journal;
        this.route = route;
        this.overrides = overrides;
        this.archive = new ArchiveModel(world.disk(), directory);
    }

    /** Whether a setting names a program to run, which a scenario never may. */
    public static boolean isCommand(String setting) {
        return setting.toLowerCase(Locale.ROOT).endsWith("_command");
    }

    /** The host name under which others find it. */
    public String host() {
        return host;
    }

    /** What the engine has told its operator since the last call. */
    public List<String> takeLog() {
        List<String> lines = List.copyOf(log);
        log.clear();
        return lines;
    }

    /** The last line that has not been taken, or nothing. */
    public String lastWords() {
        return Objects.toString(log.peekLast(), "");
    }

    /** Makes the calling thread one of this database's, whichever it served before. */
    public void adoptThread() {
        world.disk().admitCurrentThread();
        EventLog.listen(line -> {
            if (log.size() == KEPT_LOG_LINES) {
                log.removeFirst();
            }
            log.add(line);
        });
    }

    void accept(Link standby, String applicationName) {
        database().replication().serveInBackground(standby, applicationName, this::adoptThread);
    }

    /** The settings for the next start. */
    public Map<String, String> settings() {
        return settings;
    }

    /** Tells a model each time that this database ends. */
    public void reportTo(Model model) {
        onEnd = model::ended;
    }

    public ArchiveModel archive() {
        return archive;
    }

    /** Whether a fault that the scenario set has struck its machine since it started. */
    public boolean hasMetAFault() {
        return mishaps.struckAfter(startedAtOperation);
    }

    public boolean isRunning() {
        return database != null && database.engine().isRunning();
    }

    /** Opens the directory, and says what recovery did. */
    public List<String> start() {
        if (isRunning()) {
            throw Failure.mistake("the database is already running");
        }
        abandon();
        everStarted = true;
        startedAtOperation = world.disk().operationCount();
        journal.starting(world.path(directory));
        Database.Builder builder = builder();
        Supplier<List<String>> open = () -> {
            adoptThread();
            database = builder.open();
            return List.of(journal.started());
        };
        return finish(new Job(world, "start", open, this::judgeStart), "the database to start");
    }

    private Database.Builder builder() {
        Database.Builder builder = Database.builder(world.path(directory))
                .environment(world.environment())
                .segmentMegabytes(world.setup().segmentMegabytes())
                .dialer((primary, opened) -> route.dial(this, primary, opened))
                .listener(journal)
                .listener(archive)
                // Scenarios of version 1 expect a standby to keep its tables shut.
                .set("hot_standby", "off");
        journal.listeners().forEach(builder::listener);
        settings.forEach(builder::set);
        overrides.forEach(builder::set);
        // What a builder sets wins over every file, so neither ALTER SYSTEM nor a written file can name a command.
        EngineSettings.ALL.stream()
                .map(Setting::name)
                .filter(StagedServer::isCommand)
                .forEach(name -> builder.set(name, ""));
        return builder;
    }

    public void stop() {
        Database running = database();
        requireIdle();
        Supplier<List<String>> close = () -> {
            adoptThread();
            boolean cleanly = running.engine().isRunning();
            running.close();
            if (cleanly && !mishaps.struckAfter(startedAtOperation)) {
                onEnd.accept(true);
            }
            return List.of();
        };
        try {
            finish(new Job(world, "stop", close, this::judge), "the database to stop");
        } finally {
            abandon();
        }
    }

    /** Lets go as a killed process would. What its connections were doing fails. */
    void abandon() {
        if (database != null) {
            ending = true;
            database.abandon();
            jobs.values().forEach(Job::await);
            ending = false;
            journal.ended(database.engine());
            onEnd.accept(false);
            database = null;
            connections.clear();
        }
    }

    /** The open database. The first step that needs one starts it. */
    public Database database() {
        if (!everStarted) {
            start();
        }
        if (database == null) {
            Failure.Kind kind = mishaps.struckAfter(startedAtOperation) ? Failure.Kind.EXCUSED : Failure.Kind.MISTAKE;
            throw new Failure(kind, "the database is not running; \"recover\" starts it");
        }
        return database;
    }

    /** Starts work on a connection, once its earlier work has ended. */
    public void begin(String name, Function<Connection, List<String>> work) {
        awaitQuietly(name);
        Database open = database();
        Supplier<List<String>> connected = () -> {
            adoptThread();
            Connection connection = connections.get(name);
            if (connection == null) {
                connection = open.connect();
                connections.put(name, connection);
            }
            return work.apply(connection);
        };
        jobs.put(name, new Job(world, name, connected, this::judge));
    }

    /** Waits for a connection's work, and returns what it printed. */
    public List<String> await(String name) {
        Job job = jobs.get(name);
        if (job == null) {
            throw Failure.mistake(name + " is doing nothing in the background");
        }
        try {
            return finish(job, name);
        } finally {
            if (job.isDone()) {
                jobs.remove(name);
            }
        }
    }

    /** Runs the stage's own work, on a connection that no scenario can name. */
    public List<String> run(Function<Connection, List<String>> work) {
        String name = "the step itself";
        begin(name, work);
        return await(name);
    }

    public boolean isBusy(String name) {
        Job job = jobs.get(name);
        return job != null && !job.isDone();
    }

    /** The failures of work in the background that no step has waited for, by connection. */
    public Map<String, Failure> unseenFailures() {
        Map<String, Failure> failures = new LinkedHashMap<>();
        jobs.forEach((name, job) -> job.failure().ifPresent(failure -> failures.put(name, failure)));
        return failures;
    }

    /** Waits for all the work in the background. */
    public void requireIdle() {
        List.copyOf(jobs.keySet()).forEach(this::awaitQuietly);
    }

    private void awaitQuietly(String name) {
        Job job = jobs.get(name);
        if (job != null) {
            if (!job.await()) {
                throw stuck(name);
            }
            jobs.remove(name);
            requireExcused(name, job);
        }
    }

    void requireNoUnseenFailure() {
        jobs.forEach(StagedServer::requireExcused);
    }

    private static void requireExcused(String name, Job job) {
        job.unexcusedFailure().ifPresent(failure -> {
            throw new Failure(failure.kind(), name + " had failed in the background:\n" + failure.getMessage());
        });
    }

    private List<String> finish(Job job, String what) {
        if (!job.await()) {
            throw stuck(what);
        }
        return job.output();
    }

    /** The failure of a step that ran out of patience, with the likely cause. */
    public Failure stuck(String what) {
        String held = Stream.of(InjectionPoint.values())
                .filter(point ->
                        database != null && database.engine().injectionPoints().waiting(point) > 0)
                .map(point -> "; a thread is held at " + point)
                .collect(joining());
        return new Failure(
                Failure.Kind.STUCK, "waited " + World.PATIENCE.toMinutes() + " virtual minutes for " + what + held);
    }

    private Failure judge(Throwable thrown) {
        boolean troubled = ending || mishaps.struckAfter(startedAtOperation);
        if (thrown instanceof SqlException error) {
            boolean excused =
                    troubled && STATES_OF_TROUBLE.matcher(error.sqlState()).matches();
            return new Failure(
                    excused ? Failure.Kind.EXCUSED : Failure.Kind.ERROR,
                    error.getMessage() + " (" + error.sqlState() + ")");
        }
        return new Failure(troubled && isOfTheDisk(thrown) ? Failure.Kind.EXCUSED : Failure.Kind.ERROR, words(thrown));
    }

    private Failure judgeStart(Throwable thrown) {
        if (thrown instanceof SettingException && !mishaps.struckAfter(startedAtOperation)) {
            return Failure.mistake(words(thrown));
        }
        boolean excused =
                mishaps.struckAfter(startedAtOperation) && (isOfTheDisk(thrown) || thrown instanceof SettingException);
        return new Failure(excused ? Failure.Kind.EXCUSED : Failure.Kind.NO_RECOVERY, words(thrown));
    }

    public static boolean isOfTheDisk(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof IOException || cause instanceof EngineStoppedException);
    }

    private static String words(Throwable thrown) {
        boolean forUsers = thrown instanceof WalException || thrown instanceof SettingException;
        return forUsers ? requireNonNull(thrown.getMessage()) : thrown.toString();
    }
}
