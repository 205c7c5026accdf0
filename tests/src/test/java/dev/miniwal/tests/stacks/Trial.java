package dev.miniwal.tests.stacks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.JdbcTemplate;

/** One stack's run on one empty database, and all that it saw there. */
final class Trial implements AutoCloseable {
    static final String RESOURCES = "dev/miniwal/tests/stacks/";

    final HikariDataSource pool = new HikariDataSource();
    final JdbcTemplate jdbc = new JdbcTemplate(pool);
    final List<String> seen = new ArrayList<>();

    Trial(String url) {
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(4);
    }

    void see(String what, Object value) {
        seen.add(what + ": " + value);
    }

    void seeRows(String sql) {
        jdbc.queryForList(sql).forEach(row -> see(sql.substring(0, Math.min(50, sql.length())), row));
    }

    void seeFailure(String what, Runnable work) {
        Throwable failure = catchThrowable(work::run);
        assertThat(failure).as(what).isNotNull();
        see(
                what,
                failure.getClass().getSimpleName()
                        + (NestedExceptionUtils.getRootCause(failure) instanceof SQLException cause
                                ? " " + cause.getSQLState()
                                : ""));
    }

    /** The tables as the database itself describes them. */
    void seeSchema() {
        seeRows("""
                select table_name, column_name, data_type, is_nullable, column_default, character_maximum_length, is_identity
                from information_schema.columns where table_schema = 'public' order by 1, 2""");
        seeRows("select indexdef from pg_indexes where schemaname = 'public' order by 1");
        seeRows("""
                select conname, pg_get_constraintdef(oid) from pg_constraint
                where connamespace = 'public'::regnamespace and contype in ('p', 'u', 'f') order by 1""");
    }

    @Override
    public void close() {
        pool.close();
    }
}
