package dev.miniwal.spring.internal;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Carries sequences that step by more than one from each test's fork to the next. Hibernate keeps the block of ids
 * between two steps for as long as its context lives, so a sequence that went back would hand those out again.
 */
final class BlockSequences {
    private static final String POSITIONS = """
            select seqrelid::int8, pg_sequence_last_value(seqrelid::regclass) from pg_sequence where seqincrement > 1""";
    private static final String ADVANCE = """
            select setval(seqrelid::regclass, greatest(?, pg_sequence_last_value(seqrelid::regclass)))
            from pg_sequence where seqrelid::int8 = ?""";

    private final DataSource source;

    /** By oid, for those of the migrated database that have been used. */
    private final Map<Long, Long> highest = new HashMap<>();

    private final Set<Long> known = new HashSet<>();

    /** Kept from test to test, as a pool's are, since logging in costs more than a short test does. */
    private @Nullable Connection kept;

    BlockSequences(DataSource source) {
        this.source = source;
    }

    /** Learns which there are. With none, the other methods start no database. */
    void find() {
        try {
            known.addAll(positions().keySet());
        } catch (SQLException e) {
            throw new IllegalStateException("cannot read the sequences of the migrated database", e);
        }
    }

    void remember() {
        try {
            if (!known.isEmpty()) {
                positions().forEach((oid, value) -> value.ifPresent(used -> remember(oid, used)));
            }
        } catch (SQLException down) {
            // The test left its machine without power, and the positions from before it must do.
        }
    }

    void remember(long oid, long value) {
        if (carries(oid)) {
            highest.merge(oid, value, Math::max);
        }
    }

    boolean carries(long oid) {
        return known.contains(oid);
    }

    void restore() {
        if (highest.isEmpty()) {
            return;
        }
        try (PreparedStatement advance = connection().prepareStatement(ADVANCE)) {
            for (Map.Entry<Long, Long> sequence : highest.entrySet()) {
                advance.setLong(1, sequence.getValue());
                advance.setLong(2, sequence.getKey());
                advance.execute();
            }
        } catch (SQLException e) {
            throw new IllegalStateException("cannot advance the sequences of the test's database", e);
        }
    }

    private Map<Long, Optional<Long>> positions() throws SQLException {
        Map<Long, Optional<Long>> positions = new HashMap<>();
        try (Statement statement = connection().createStatement();
                ResultSet rows = statement.executeQuery(POSITIONS)) {
            while (rows.next()) {
                positions.put(rows.getLong(1), Optional.ofNullable(rows.getObject(2, Long.class)));
            }
        }
        return positions;
    }

    private Connection connection() throws SQLException {
        if (kept == null || !kept.isValid(0)) {
            kept = source.getConnection();
        }
        return kept;
    }
}
