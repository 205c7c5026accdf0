package dev.miniwal.testkit.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import java.util.List;

@Simulated(sql = "create table notes (note text)")
class NotesTest {
    @CrashTest(check = "nothingPromisedIsLost")
    void addNotes(Database db, Promises<String> promises) {
        for (String note : List.of("one", "two", "three")) {
            promises.make(note, () -> db.connect().execute("insert into notes values ($1)", note));
        }
    }

    void nothingPromisedIsLost(Database db, Promises<String> promises) {
        var notes = db.connect().query("select note from notes").stream().map(row -> row.getString(0));
        assertThat(notes).containsAll(promises.made()).isSubsetOf(promises.attempted());
    }
}
