package dev.miniwal.wal.spi.commit;

/** What a commit waits for before it returns. PostgreSQL decides that by {@code synchronous_commit}. */
@FunctionalInterface
public interface CommitWait {
    /** Returns whether the COMMIT that ends there is durable now. If it is not, somebody else must see to that soon. */
    boolean await(long commitEndLsn);
}
