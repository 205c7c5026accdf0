package dev.miniwal.database;

import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.internal.session.Session;
import dev.miniwal.database.internal.session.Shared;
import dev.miniwal.database.spi.ServerSettings;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.EngineBuilder;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.replication.spi.Replication;
import dev.miniwal.replication.spi.link.Dialer;
import dev.miniwal.replication.spi.link.TcpDialer;
import dev.miniwal.replication.spi.status.ReplicationSettings;
import dev.miniwal.storage.spi.Storage;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.Environment;
import java.nio.file.Path;
import java.util.List;

/** An open data directory. Any thread may use it, and many can be open in one JVM. */
public final class Database implements AutoCloseable {
    private final Storage storage;
    private final Replication replication;
    private final Shared shared;

    private Database(Storage storage, Replication replication) {
        this.replication = replication;
        this.storage = storage;
        this.shared = new Shared(storage, replication);
        shared.dropTemporaries();
    }

    /** Opens a directory with the settings that it holds. See {@link Builder#open}. */
    public static Database open(Path directory) {
        return builder(directory).open();
    }

    /** Starts to describe a database in a directory, which may be on any file system, real or simulated. */
    public static Builder builder(Path directory) {
        return new Builder(directory);
    }

    /** Opens a connection that may do anything. */
    public Connection connect() {
        return new Session(shared, false);
    }

    /**
     * Opens a connection for a client that must not reach outside the database. Changing a setting that names a path
     * or a command, or {@code disable_safeguards}, fails with SQLSTATE 42501.
     */
    public Connection connectRestricted() {
        return new Session(shared, true);
    }

    /** The log under the database: its positions, segments, counters, settings and injection points. */
    public Engine engine() {
        return storage.engine();
    }

    /** For miniwal's own modules. Like the type that it returns, it is no part of the API. */
    public Replication replication() {
        return replication;
    }

    /** Lets go as a killed process would, writing nothing more. The directory can then be opened again. */
    public void abandon() {
        storage.engine().abandon();
    }

    /**
     * Writes a shutdown checkpoint and ends every thread. Transactions that are not committed are rolled back, and
     * their connections fail from then on. It may be called again.
     */
    @Override
    public void close() {
        storage.close();
    }

    /** How to open a database. Not thread-safe. */
    public static final class Builder {
        private final EngineBuilder engine;
        private Dialer dialer = new TcpDialer();

        private Builder(Path directory) {
            engine = Engine.builder(directory)
                    .declare(SqlSettings.ALL)
                    .declare(ServerSettings.ALL)
                    .declare(ReplicationSettings.ALL);
        }

        /** Gives a setting a value that wins over the directory's files. */
        public Builder set(String name, String value) {
            engine.set(name, value);
            return this;
        }

        /** Adds settings of the caller's own to those that the files and SQL know. */
        public Builder declare(List<Setting<?>> settings) {
            engine.declare(settings);
            return this;
        }

        /** The segment size for a new directory: a power of two from 1 to 1024 megabytes, 16 by default. */
        public Builder segmentMegabytes(int megabytes) {
            engine.segmentMegabytes(megabytes);
            return this;
        }

        /** The threads, clock and randomness to run on. The default is {@link Environment#system()}. */
        public Builder environment(Environment environment) {
            engine.environment(environment);
            return this;
        }

        /** Adds a listener to what the log does, recovery included. */
        public Builder listener(WalListener listener) {
            engine.listener(listener);
            return this;
        }

        /** For miniwal's own modules, and no part of the API. */
        public Builder dialer(Dialer own) {
            dialer = own;
            return this;
        }

        /**
         * Makes the directory, which must be missing or empty, without opening it.
         *
         * @throws WalException if it holds other files, or is a data directory already
         */
        public void create() {
            engine.declare(Storage.SETTINGS).create();
        }

        /**
         * Initialises the directory if it is missing or empty, recovers it if it crashed, and opens it.
         *
         * @throws SettingException if a setting is wrong
         * @throws WalException if the directory is in use, damaged or someone else's, or the disk fails
         */
        public Database open() {
            Replication replication = new Replication(dialer);
            Storage opened = Storage.open(engine.replicator(replication));
            Settings settings = opened.engine().settings();
            for (Setting<String> setting : SqlSettings.withGrammar()) {
                try {
                    SqlSettings.canonical(setting, settings);
                } catch (SqlException e) {
                    opened.close();
                    throw new SettingException(
                            SettingException.Kind.BAD_VALUE,
                            "bad value for " + setting.name() + ": " + e.getMessage(),
                            null);
                }
            }
            return new Database(opened, replication);
        }
    }
}
