package dev.miniwal.testkit.spi.step;

import dev.miniwal.database.spi.FilePage;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.wal.Lsn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Prints a page as its file holds it: its LSN, and its row versions. It reads a fork, so the database may be down. */
record ShowPage(int block, String path, boolean asSynced) implements Step {
    static Step read(Words words) {
        int block = words.take("a block's number", word -> word.matches("\\d{1,6}") ? Integer.valueOf(word) : null);
        words.expect("of");
        return new ShowPage(block, words.path(), words.accept("as synced"));
    }

    @Override
    public List<String> perform(Stage stage) {
        if (!path.matches(".*base/[1-9]\\d{0,8}")) {
            throw Failure.mistake(path + " is not a table's file, such as data/base/16384");
        }
        SimDisk fork = stage.world().disk().fork();
        if (asSynced) {
            fork.cutPower(Survival.NOTHING);
        }
        try {
            return linesOf(FilePage.read(fork.root().resolve(path), block));
        } catch (IOException e) {
            throw FileSteps.failure(e, false);
        }
    }

    private static List<String> linesOf(FilePage page) {
        if (!page.fault().isEmpty()) {
            return List.of("no page: " + page.fault());
        }
        List<String> lines = new ArrayList<>(List.of(page.kind() + " page, LSN " + new Lsn(page.lsn())));
        page.versions()
                .forEach(row -> lines.add(("key " + row.key() + "  xmin " + row.xmin()
                                + (row.xmax() == 0 ? "" : "  xmax " + row.xmax() + " (" + row.claim() + ")") + "  "
                                + row.text())
                        .strip()));
        return lines;
    }

    @Override
    public String toString() {
        return "show page " + block + " of " + path + (asSynced ? " as synced" : "");
    }
}
