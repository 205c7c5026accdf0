package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The same script and flags must print the same bytes from {@code miniwal sql} as from {@code psql}. */
class SqlOutputAgainstPsqlTest {
    private static final String SCRIPT = """
            select 1 as n, 'text' as a_long_name, null as nothing, true as yes, '0/1000028'::pg_lsn as lsn;
            select g as "número", repeat('é漢', g) as wide, g * 1000 as n from generate_series(1, 3) g;
            select 'one
            and two' as first, 5 as middle, 'a
            b
            c' as last;
            select 'tab\there\t漢\tend' as tabs, 'bell\007' as control;
            select 'a line of text may start with
            \\x' as x;
            select 1 as none where false;
            begin; set synchronous_commit = off;
            show synchronous_commit; -- a comment; with a semicolon
            rollback;
            \\x
            select 'toggled' as layout, 'by a backslash command' as how
            """;

    @Test
    void everyLayoutIsTheSame(@TempDir Path scratch) throws IOException {
        Path script = Files.writeString(scratch.resolve("script.sql"), SCRIPT);
        Path data = Miniwal.init(scratch.resolve("data"));
        try (Postgres.Server server = Postgres.release(18).start()) {
            for (String flags : List.of("-F|", "-A", "-t", "-At", "-x", "-xt", "-Ax", "-Axt", "-AF,", "-q")) {
                String theirs = server.client("psql")
                        .with("-X", flags, "-f", script)
                        .run()
                        .success();
                String ours =
                        Miniwal.run("sql", "-D", data, flags, "-f", script).success();
                assertThat(ours).as(flags).isEqualTo(theirs);
            }
        }
    }
}
