package dev.miniwal.database.spi;

/** A database whose scheduler also implements this tells it of each statement. */
public interface StatementListener {
    /** Called on the statement's own thread, before it runs. Throwing fails the statement. */
    void starting(String sql);
}
