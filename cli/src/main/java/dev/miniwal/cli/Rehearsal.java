package dev.miniwal.cli;

import dev.miniwal.database.Database;
import dev.miniwal.server.Server;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.agrona.IoUtil;

/** Does a little of what the commands do most. The launcher keeps the classes that this loads, ready for later starts. */
final class Rehearsal {
    private static final String WORK = """
            create table notes (id serial primary key, note text not null, made timestamptz default now());
            insert into notes (note) select repeat('x', n) from generate_series(1, 200) n;
            update notes set note = 'y' where id = 1;
            delete from notes where id > 100;
            select count(*), max(a.note) from notes a join notes b using (id);
            select pg_logical_emit_message(true, 'rehearsal', 'x');
            drop table notes""";

    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        Path directory = Files.createTempDirectory("miniwal-rehearsal");
        try {
            PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
            Main.run(nowhere, nowhere, "serve", "--help");
            Main.run(nowhere, nowhere, "init", "-D", directory.toString(), "--wal-segsize", "1");
            Main.run(nowhere, nowhere, "sql", "-D", directory.toString(), "-c", WORK);
            Database killed = Database.open(directory);
            killed.connect().execute(WORK);
            killed.abandon();
            try (java.sql.Connection client =
                    DriverManager.getConnection("jdbc:miniwal:file:" + directory + "?preferQueryMode=simple")) {
                client.createStatement().execute(WORK);
                client.createStatement().execute("select 1");
            }
            Server.builder().port(0).listen().close();
        } finally {
            IoUtil.delete(directory.toFile(), true);
        }
    }
}
