package dev.miniwal.testkit.spi.step;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.Result;
import dev.miniwal.engine.Engine;
import dev.miniwal.testkit.spi.stage.Stage;
import java.util.ArrayList;
import java.util.List;

/** What a connection can be told to do. It runs on the connection's own thread. */
public interface Work {
    /** Returns the lines that it prints. */
    List<String> perform(Stage stage, Engine engine, Connection connection);

    /** Statements, which are one transaction unless they say otherwise. Their results are printed as psql would. */
    record Sql(String text) implements Work {
        @Override
        public List<String> perform(Stage stage, Engine engine, Connection connection) {
            List<String> lines = new ArrayList<>();
            connection.onNotice(notice -> lines.add(notice.severity() + ": " + notice.message()));
            List<PreparedStatement> statements =
                    connection.prepareScript(stage.memory().fillIn(text));
            if (statements.size() > 1) {
                connection.beginImplicit();
            }
            try {
                for (PreparedStatement statement : statements) {
                    try (Result result = statement.open()) {
                        lines.addAll(ResultText.of(result, stage.memory()));
                    }
                }
            } finally {
                connection.endImplicit();
            }
            return lines;
        }

        @Override
        public String toString() {
            return text.replace("\n", "\n> ");
        }
    }
}
