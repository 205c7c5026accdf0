package dev.miniwal.database.internal.syntax;

import dev.miniwal.database.internal.syntax.Statement.EndBlock;
import dev.miniwal.database.internal.syntax.Statement.EndSavepoint;
import dev.miniwal.database.internal.syntax.Statement.LockTables;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.syntax.Statement.Reach;
import dev.miniwal.database.internal.syntax.Statement.SetConstraints;
import dev.miniwal.database.internal.syntax.Statement.SetModes;
import dev.miniwal.database.internal.syntax.Statement.SetSetting;
import dev.miniwal.database.internal.syntax.Statement.Simple;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parses the statements that steer a session: transactions, settings and locks. */
final class SessionParser {
    private final Tokens tokens;

    SessionParser(Tokens tokens) {
        this.tokens = tokens;
    }

    Statement begin(String verb) {
        if (verb.equals("start")) {
            tokens.expect("transaction");
            return modes("START TRANSACTION", "", Reach.TRANSACTION);
        }
        tokens.acceptAny("work", "transaction");
        return modes("BEGIN", "", Reach.TRANSACTION);
    }

    private Statement modes(String tag, String prefix, Reach reach) {
        Map<String, String> settings = new LinkedHashMap<>();
        while (!tokens.atStatementEnd()) {
            if (tokens.accept("isolation", "level")) {
                settings.put(
                        prefix + "transaction_isolation",
                        Stream.of("serializable", "repeatable read", "read committed", "read uncommitted")
                                .filter(level -> tokens.accept(level.split(" ")))
                                .findFirst()
                                .orElseThrow(tokens::syntaxError));
            } else if (tokens.accept("read", "only")) {
                settings.put(prefix + "transaction_read_only", "on");
            } else if (!tokens.accept("not", "deferrable") && !tokens.accept("deferrable")) {
                // DEFERRABLE asks that a reader never fail to serialize, and here none does.
                tokens.refuse("snapshot");
                tokens.expect("read", "write");
                settings.put(prefix + "transaction_read_only", "off");
            }
            tokens.accept(",");
        }
        return new SetModes(tag, settings, reach);
    }

    Statement end(boolean commit) {
        tokens.refuseAs("two-phase commit", "prepared");
        tokens.acceptAny("work", "transaction");
        if (!commit && tokens.accept("to")) {
            return endSavepoint(true);
        }
        return new EndBlock(commit, !tokens.accept("and", "no", "chain") && tokens.accept("and", "chain"));
    }

    Statement endSavepoint(boolean rollBack) {
        tokens.accept("savepoint");
        return new EndSavepoint(tokens.name().text(), rollBack);
    }

    Statement lock(QueryParser queries) {
        tokens.accept("table");
        List<QualifiedName> tables = tokens.list(queries::tableName);
        LockMode mode = !tokens.accept("in")
                ? LockMode.ACCESS_EXCLUSIVE
                : Stream.of(LockMode.values())
                        .filter(named -> tokens.accept((named.name() + "_mode")
                                .toLowerCase(Locale.ROOT)
                                .split("_")))
                        .findFirst()
                        .orElseThrow(tokens::syntaxError);
        return new LockTables(tables, mode, !tokens.accept("nowait"));
    }

    Statement discard() {
        for (Simple what :
                List.of(Simple.DISCARD_ALL, Simple.DISCARD_PLANS, Simple.DISCARD_SEQUENCES, Simple.DISCARD_TEMP)) {
            if (tokens.accept(what.name().substring("DISCARD_".length()).toLowerCase(Locale.ROOT))) {
                return what;
            }
        }
        tokens.expect("temporary");
        return Simple.DISCARD_TEMP;
    }

    Statement reset(Reach reach) {

        return new SetSetting(
                reach == Reach.SYSTEM ? "ALTER SYSTEM" : "RESET",
                tokens.accept("all") ? null : settingName(),
                null,
                reach);
    }

    Statement set() {
        if (tokens.accept("session", "characteristics", "as", "transaction")) {
            return setModes("default_", Reach.SESSION);
        } else if (tokens.accept("constraints")) {
            List<QualifiedName> names = tokens.accept("all") ? List.of() : tokens.list(tokens::qualifiedName);
            boolean deferred = tokens.accept("deferred");
            if (!deferred) {
                tokens.expect("immediate");
            }
            return new SetConstraints(names, deferred);
        }
        Reach reach = !tokens.accept("session") && tokens.accept("local") ? Reach.TRANSACTION : Reach.SESSION;
        return tokens.accept("transaction") ? setModes("", Reach.TRANSACTION) : assignment("SET", reach);
    }

    private Statement setModes(String prefix, Reach reach) {
        if (tokens.atStatementEnd()) {
            throw tokens.syntaxError();
        }
        return modes("SET", prefix, reach);
    }

    Statement assignment(String tag, Reach reach) {
        tokens.refuse("authorization");
        boolean timeZone = tokens.at("time");
        boolean spelledOut = timeZone || tokens.atAny("schema", "names", "role");
        String name =
                tokens.accept("schema") ? "search_path" : tokens.accept("names") ? "client_encoding" : settingName();
        if (!spelledOut && !tokens.accept("to")) {
            tokens.refuseAs("SET FROM CURRENT", "from");
            tokens.expect("=");
        } else if (name.equals("role") && !tokens.accept("to")) {
            tokens.accept("=");
        }
        tokens.refuseAs("an interval as a time zone", "interval");
        if (tokens.accept("default") || (timeZone && tokens.accept("local"))) {
            return new SetSetting(tag, name, null, reach);
        }
        Stream<String> values = tokens.list(this::settingValue).stream();
        return new SetSetting(
                tag,
                name,
                (name.equals("search_path") ? values.map(Names::quoteIfNeeded) : values)
                        .collect(Collectors.joining(", ")),
                reach);
    }

    String settingName() {
        if (tokens.accept("time", "zone")) {
            return "timezone";
        } else if (tokens.accept("transaction", "isolation", "level")) {
            return "transaction_isolation";
        }
        String name = tokens.label();
        tokens.refuseAs("a custom setting", ".");
        return name.toLowerCase(Locale.ROOT);
    }

    private String settingValue() {
        if (tokens.atString()) {
            return tokens.string();
        }
        String sign = tokens.atAny("-", "+") ? tokens.take().text() : "";
        return sign + (tokens.peek().kind() == Token.Kind.NUMBER ? tokens.take().text() : tokens.label());
    }
}
