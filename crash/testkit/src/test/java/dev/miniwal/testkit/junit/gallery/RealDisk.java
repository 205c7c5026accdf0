package dev.miniwal.testkit.junit.gallery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Promises;
import dev.miniwal.testkit.junit.Template;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

/** SQLite takes a path as text, and so writes to the real disk. With no syncs at all, it would pass any cut. */
@Disabled("run by GalleryTest")
class RealDisk {
    @TempDir
    Path directory;

    @Template
    static void notes(Database db) {
        db.connect().execute("create table notes (id int)");
    }

    @CrashTest(check = "sqliteKeptIt")
    void buggy(Path root, Promises<Integer> promises) throws IOException, SQLException {
        Files.createDirectories(root.resolve("data"));
        Sql.run(sqlite(), "create table notes (id int)");
        promises.make(1, () -> Sql.run(sqlite(), "insert into notes values (1)"));
    }

    @CrashTest(check = "keptIt")
    void mended(DataSource source, Promises<Integer> promises) throws SQLException {
        promises.make(1, () -> Sql.run(source, "insert into notes values (1)"));
    }

    void sqliteKeptIt(Promises<Integer> promises) throws SQLException {
        keptIt(sqlite(), promises);
    }

    void keptIt(DataSource source, Promises<Integer> promises) throws SQLException {
        assertThat(Sql.numbers(source, "select id from notes")).containsAll(promises.made());
    }

    private DataSource sqlite() {
        SQLiteDataSource source = new SQLiteDataSource();
        source.setUrl("jdbc:sqlite:" + directory.resolve("notes.db"));
        source.setSynchronous("OFF");
        return source;
    }
}
