package dev.miniwal.cli.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import dev.miniwal.database.sql.Connection;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellTest {
    @TempDir
    Path scratch;

    private final StringWriter printed = new StringWriter();
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();

    @Test
    void aConversation() throws IOException {
        type("""
                \\a
                \\t
                select 1,
                  'a;b';
                begin;
                select 1 / 0;
                rollback;
                select 'not a
                \\command!!';
                select 'never finished'
                \\q
                select 'never read';
                """);

        assertThat(printed.toString()).isEqualTo("""
                Padding is off.
                Tuples only is on.
                1|a;b
                BEGIN
                ERROR:  division by zero
                ROLLBACK
                not a
                \\command!!
                """);
        assertThat(screen.toString(UTF_8))
                .containsSubsequence("miniwal=> ", "miniwal=*> ", "miniwal=!> ", "miniwal=> ");
        assertThat(scratch.resolve("history")).content().contains("rollback;");
    }

    private void type(String keys) throws IOException {
        PrintWriter both = new PrintWriter(printed);
        try (Database database = Database.open(scratch.resolve("data"));
                Connection connection = database.connect();
                Terminal terminal = new DumbTerminal(new ByteArrayInputStream(keys.getBytes(UTF_8)), screen)) {
            new Shell(connection, new Session(connection, new Layout(), both, both))
                    .run(terminal, scratch.resolve("history"));
        }
    }
}
