package dev.miniwal.testkit.spi.step;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.engine.Engine;
import dev.miniwal.testkit.internal.contract.Commit;
import dev.miniwal.testkit.internal.contract.Ledger;
import dev.miniwal.testkit.internal.contract.Posting;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The steps that work on the ledger, and check it against the model of the contract. */
public final class LedgerSteps {
    private static final int MOST_ROWS = 100_000;
    private static final int MOST_BYTES = 4 << 20;

    private LedgerSteps() {}

    static void define(Map<String, Function<Words, Step>> openings) {
        openings.put("create ledger", words -> new Create());
        openings.put("create tickets", words -> new CreateTickets());
        openings.put("create indexes", words -> new CreateIndexes());
        openings.put("check contract", words -> new Check());
        openings.put("check archive", words -> new CheckArchive());
    }

    static Work readPost(String owner, Words words) {
        if (words.accept("takes a ticket")) {
            return new Post(new Posting(owner, Posting.Kind.TICKET, 1, 1, 0, readEnding(words)));
        } else if (words.accept("deletes a table")) {
            return new Post(new Posting(owner, Posting.Kind.NEW_TABLE, 1, 1, Posting.DELETE, readEnding(words)));
        }
        boolean deletes = words.oneOf(List.of("puts", "deletes"), word -> word).equals("deletes");
        boolean several = words.oneOf(List.of("row", "rows"), word -> word).equals("rows");
        int first = (int) words.number(1, MOST_ROWS);
        int last = first;
        if (several) {
            words.expect("to");
            last = (int) words.number(first, MOST_ROWS);
        }
        int bytes = Posting.DELETE;
        if (!deletes) {
            words.expect("of");
            bytes = (int) words.number(0, MOST_BYTES);
            words.expect("bytes");
        }
        Posting.Kind kind = !deletes && words.accept("in")
                ? words.oneOf(List.of(Posting.Kind.NEW_TABLE, Posting.Kind.EMPTIED_TABLE), Post::spellTable)
                : Posting.Kind.ROWS;
        return new Post(new Posting(owner, kind, first, last, bytes, readEnding(words)));
    }

    private static Posting.Ending readEnding(Words words) {
        return words.accept(",")
                ? words.oneOf(List.of(Posting.Ending.ASYNCHRONOUS_COMMIT, Posting.Ending.ROLLBACK), Post::spell)
                : Posting.Ending.COMMIT;
    }

    public record CreateTickets() implements Step {
        @Override
        public List<String> perform(Stage stage) {
            return stage.server().run(connection -> {
                Ledger.createTickets(connection, stage.model());
                return List.of();
            });
        }

        @Override
        public String toString() {
            return "create tickets";
        }
    }

    public record CreateIndexes() implements Step {
        @Override
        public List<String> perform(Stage stage) {
            return stage.server().run(connection -> {
                Ledger.createIndexes(connection, stage.model());
                return List.of();
            });
        }

        @Override
        public String toString() {
            return "create indexes";
        }
    }

    public record Create() implements Step {
        @Override
        public List<String> perform(Stage stage) {
            stage.server().reportTo(stage.model());
            return stage.server().run(connection -> {
                Ledger.create(connection);
                return List.of();
            });
        }

        @Override
        public String toString() {
            return "create ledger";
        }
    }

    public record Post(Posting posting) implements Work {
        @Override
        public List<String> perform(Stage stage, Engine engine, Connection connection) {
            Commit commit = stage.model().begin(posting);
            long fromLsn = stage.journal().insertedLsn();
            boolean synchronous = Ledger.post(connection, stage.model(), commit);
            if (posting.ending() == Posting.Ending.ROLLBACK) {
                return List.of("commit " + commit.number() + " rolled back");
            }
            stage.journal().committed(commit, fromLsn, engine);
            return List.of(
                    "commit " + commit.number() + (synchronous ? " acknowledged" : " returned, not yet durable"));
        }

        static String spellTable(Posting.Kind kind) {
            return kind == Posting.Kind.NEW_TABLE ? "a new table" : "an emptied table";
        }

        static String spell(Posting.Ending ending) {
            return ending == Posting.Ending.ROLLBACK ? "then rolls back" : "asynchronously";
        }

        @Override
        public String toString() {
            String rows = posting.firstRow() == posting.lastRow()
                    ? "row " + posting.firstRow()
                    : "rows " + posting.firstRow() + " to " + posting.lastRow();
            boolean deletes = posting.bytes() == Posting.DELETE;
            String puts = "puts " + rows + " of " + posting.bytes() + " bytes";
            String change = switch (posting.kind()) {
                case ROWS -> deletes ? "deletes " + rows : puts;
                case NEW_TABLE, EMPTIED_TABLE ->
                    deletes ? "deletes a table" : puts + " in " + spellTable(posting.kind());
                case TICKET -> "takes a ticket";
            };
            return change + (posting.ending() == Posting.Ending.COMMIT ? "" : ", " + spell(posting.ending()));
        }
    }

    public record Check() implements Step {
        @Override
        public List<String> perform(Stage stage) {
            try {
                stage.server().requireIdle();
                return stage.server().run(connection -> {
                    Ledger.check(connection, stage.model()).ifPresent(violation -> {
                        throw new Failure(violation);
                    });
                    return List.of("the contract holds");
                });
            } catch (Failure failure) {
                // A check that could not look must not pass for one that found nothing wrong.
                throw failure.kind() == Failure.Kind.EXCUSED
                        ? Failure.mistake("the ledger cannot be read:\n" + failure.getMessage())
                        : failure;
            }
        }

        @Override
        public String toString() {
            return "check contract";
        }
    }
}
