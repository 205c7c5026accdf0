package dev.miniwal.testkit.spi.step;

import dev.miniwal.engine.Engine;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.stage.StagedServer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Work on a named connection. In the background, it lets the steps go on without it. */
public record OnConnection(String connection, Work work, boolean background) implements Step {
    private static final Pattern SQL = Pattern.compile("(?s)([A-Za-z]\\w*)>\\s*(.*?)(\\s&)?");

    static Optional<Step> readSql(String text) {
        Matcher parts = SQL.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        } else if (parts.group(2).isEmpty()) {
            throw new SyntaxException(text.length(), "expected SQL, found the end of the line");
        }
        return Optional.of(
                new OnConnection(parts.group(1), new Work.Sql(parts.group(2).strip()), parts.group(3) != null));
    }

    static Step read(Words words) {
        String connection = words.name("the name of a connection");
        Work work;
        if (words.accept("audits the ledger")) {
            work = new StandbySteps.Audit();
        } else {
            work = words.accept("fills") ? Padding.read(words) : LedgerSteps.readPost(connection, words);
        }
        return new OnConnection(connection, work, words.accept("&"));
    }

    @Override
    public List<String> perform(Stage stage) {
        StagedServer server = stage.server();
        Engine engine = server.database().engine();
        if (work instanceof LedgerSteps.Post) {
            server.reportTo(stage.model());
        }
        server.begin(connection, open -> work.perform(stage, engine, open));
        return background ? List.of() : server.await(connection);
    }

    @Override
    public String toString() {
        return connection + (work instanceof Work.Sql ? "> " : " ") + work + (background ? " &" : "");
    }
}
