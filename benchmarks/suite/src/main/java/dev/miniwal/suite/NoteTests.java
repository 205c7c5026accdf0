package dev.miniwal.suite;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.miniwal.database.Database;
import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Promises;
import dev.miniwal.testkit.junit.Simulated;
import java.util.List;

/** A crash test of fifty commits. Its report says how many states it checked. */
@Simulated(sql = "create table notes (note int)")
class NoteTests {
    private static final int NOTES = 50;

    @CrashTest(check = "nothingPromisedIsLost")
    void addNotes(Database db, Promises<Integer> promises) {
        for (int i = 0; i < NOTES; i++) {
            int note = i;
            promises.make(note, () -> db.connect().execute("insert into notes values ($1)", note));
        }
    }

    void nothingPromisedIsLost(Database db, Promises<Integer> promises) {
        List<Integer> notes = db.connect().query("select note from notes").stream()
                .map(row -> row.getInt(0))
                .toList();
        assertTrue(notes.containsAll(promises.made()));
    }
}
