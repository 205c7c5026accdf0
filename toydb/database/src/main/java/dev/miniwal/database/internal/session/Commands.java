package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.NO_ACTIVE_SQL_TRANSACTION;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.internal.plan.Plan;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.internal.syntax.Statement;
import dev.miniwal.database.internal.syntax.Statement.Begin;
import dev.miniwal.database.internal.syntax.Statement.Reach;
import dev.miniwal.database.internal.syntax.Statement.SetSetting;
import dev.miniwal.database.internal.syntax.Statement.Show;
import dev.miniwal.database.internal.syntax.Statement.Simple;
import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.SqlType;
import dev.miniwal.engine.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The statements that are about the session or the engine, and not about tables. */
final class Commands {
    private Commands() {}

    static Optional<Plan> plan(Statement statement, Backend backend) {
        if (statement instanceof Simple simple) {
            return Optional.of(run -> Outcome.done(simple(simple, backend)));
        } else if (statement instanceof Begin begin) {
            return Optional.of(run -> begin(begin, backend));
        } else if (statement instanceof SetSetting set) {
            return Optional.of(run -> set(set, backend));
        } else if (statement instanceof Show show) {
            return Optional.of(show(show.name(), backend));
        }
        return Optional.empty();
    }

    private static String simple(Simple statement, Backend backend) {
        return switch (statement) {
            case EMPTY -> "";
            case CREATE_EXTENSION -> "CREATE EXTENSION";
            case COMMIT, ROLLBACK ->
                backend.transactions().endBlock(statement == Simple.COMMIT) ? "COMMIT" : "ROLLBACK";
            case CHECKPOINT -> {
                backend.engine().checkpoint();
                yield "CHECKPOINT";
            }
        };
    }

    private static Outcome begin(Begin begin, Backend backend) {
        backend.transactions().beginBlock();
        if (begin.readOnly() != null) {
            backend.setSetting(
                    SqlSettings.READ_ONLY_NOW.name(), begin.readOnly().toString(), true);
        }
        return Outcome.done(begin.tag());
    }

    private static Outcome set(SetSetting set, Backend backend) {
        if (set.reach() == Reach.TRANSACTION && !backend.transactions().outlivesStatement()) {
            backend.notice(NO_ACTIVE_SQL_TRANSACTION.warning("this SET has no effect outside a transaction block"));
        }
        if (set.name() == null) {
            backend.sessionSettings().resetAll(set.reach());
        } else {
            backend.sessionSettings().set(set.name(), set.value(), set.reach());
        }
        return Outcome.done(set.tag());
    }

    private static Plan show(String name, Backend backend) {
        if (name.equals("all")) {
            return new Shown(
                    List.of("name", "setting", "description"),
                    settings -> Rows.of(settings.rows().stream().map(row -> new Object[] {
                        SqlSettings.displayName(row.name()), settings.show(row.name()), row.description()
                    })));
        }
        String known = backend.settings().find(name).name();
        return new Shown(List.of(SqlSettings.displayName(known)), settings -> Rows.single(settings.show(known)));
    }

    private record Shown(List<String> names, Function<Settings, Rows> rows) implements Plan {
        @Override
        public List<Column> columns() {
            return names.stream()
                    .map(name -> new Column(name, SqlType.TEXT, -1))
                    .toList();
        }

        @Override
        public Outcome start(Execution run) {
            return new Outcome(
                    "SHOW", Outcome.UNCOUNTED, rows.apply(run.context().settings()));
        }
    }
}
