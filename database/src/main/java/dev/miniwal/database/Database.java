package dev.miniwal.database;

import dev.miniwal.database.sql.Connection;
import java.nio.file.Path;

/** An open data directory. Any thread may use it, and many can be open in one JVM. */
public final class Database implements AutoCloseable {
    private Database() {}

    /** Opens a directory with the settings that it holds. See {@link Builder#open}. */
    public static Database open(Path directory) {
        return builder(directory).open();
    }

    /** Starts to describe a database in a directory, which may be on any file system, real or simulated. */
    public static Builder builder(Path directory) {
        return new Builder();
    }

    /** Opens a connection that may do anything. */
    public Connection connect() {
        return notBuiltYet();
    }

    /**
     * Opens a connection for a client that must not reach outside the database. Changing a setting that names a path
     * or a command, or {@code disable_safeguards}, fails with SQLSTATE 42501.
     */
    public Connection connectRestricted() {
        return notBuiltYet();
    }

    /** Rolls back what is unfinished, writes a shutdown checkpoint, and ends every thread. */
    @Override
    public void close() {}

    private static Connection notBuiltYet() {
        throw new UnsupportedOperationException("the database is not wired to the engine yet");
    }

    /** How to open a database. Not thread-safe. */
    public static final class Builder {
        private Builder() {}

        /** Gives a setting a value that wins over the directory's files. */
        public Builder set(String name, String value) {
            return this;
        }

        /** Initialises the directory if it is missing or empty, recovers it if it crashed, and opens it. */
        public Database open() {
            return new Database();
        }
    }
}
