package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.syntax.Statement.Begin;
import dev.miniwal.database.internal.syntax.Statement.Reach;
import dev.miniwal.database.internal.syntax.Statement.SetSetting;
import dev.miniwal.database.internal.syntax.Statement.Show;
import dev.miniwal.database.internal.syntax.Statement.Simple;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parses statements by recursive descent. Valid SQL that miniwal lacks is refused by name with SQLSTATE 0A000, so that
 * a syntax error means a mistake.
 */
public final class Parser {
    private static final Set<String> OTHER_STATEMENTS = Tokens.words("""
            analyse analyze call close cluster comment deallocate declare discard do execute explain fetch grant import
            listen load lock merge move notify prepare reassign refresh reindex release revoke savepoint security table
            unlisten values with""");

    private final Tokens tokens;
    private final QueryParser queries;
    private final TableParser tables;

    /** A statement and its own text. */
    public record Parsed(Statement statement, String sql) {}

    private Parser(String sql) {
        tokens = new Tokens(Unicode.check(sql));
        ExpressionParser expressions = new ExpressionParser(tokens);
        queries = new QueryParser(tokens, expressions);
        tables = new TableParser(tokens, expressions);
    }

    public static List<Parsed> script(String sql) {
        return new Parser(sql).statements();
    }

    public static Expression expression(String sql) {
        return new ExpressionParser(new Tokens(sql)).expression();
    }

    private List<Parsed> statements() {
        List<Parsed> statements = new ArrayList<>();
        while (tokens.peek().kind() != Token.Kind.END) {
            if (!tokens.accept(";")) {
                int start = tokens.position();
                statements.add(new Parsed(statement(), tokens.textFrom(start)));
                if (!tokens.atStatementEnd()) {
                    throw tokens.syntaxError();
                }
            }
        }
        return statements;
    }

    private Statement statement() {
        tokens.refuseAs("a query in parentheses", "(");
        String verb = tokens.peek().kind() == Token.Kind.WORD ? tokens.peek().text() : "";
        return switch (verb) {
            case "select" -> queries.select();
            case "insert" -> queries.insert();
            case "update" -> queries.update();
            case "delete" -> queries.delete();
            case "copy" -> queries.copy();
            case "create" -> tokens.accept("create", "extension") ? extension() : tables.create();
            case "drop" -> tables.drop();
            case "truncate" -> tables.truncate();
            case "vacuum" -> tables.vacuum();
            case "alter" -> tokens.accept("alter", "system") ? setOrReset(Reach.SYSTEM) : tables.alter();
            case "set", "reset" -> setOrReset(Reach.SESSION);
            case "show" -> show();
            case "begin", "start" -> begin();
            case "commit", "end" -> end(Simple.COMMIT);
            case "rollback", "abort" -> end(Simple.ROLLBACK);
            case "checkpoint" -> {
                tokens.take();
                yield Simple.CHECKPOINT;
            }
            default ->
                throw OTHER_STATEMENTS.contains(verb)
                        ? tokens.unsupported(verb.toUpperCase(Locale.ROOT))
                        : tokens.syntaxError();
        };
    }

    private Statement extension() {
        tokens.accept("if", "not", "exists");
        if (!tokens.acceptAny("pg_walinspect", "injection_points")) {
            throw tokens.unsupported("extension " + quote(tokens.label()));
        }
        return Simple.CREATE_EXTENSION;
    }

    private Statement begin() {
        if (tokens.accept("begin")) {
            tokens.acceptAny("work", "transaction");
            return new Begin("BEGIN", transactionModes());
        }
        tokens.expect("start", "transaction");
        return new Begin("START TRANSACTION", transactionModes());
    }

    /** Returns whether the modes say read-only, or null if they do not say. */
    private @Nullable Boolean transactionModes() {
        Boolean readOnly = null;
        while (!tokens.atStatementEnd()) {
            if (tokens.accept("isolation", "level")) {
                tokens.refuseAs("an isolation level above READ COMMITTED", "repeatable", "serializable");
                tokens.expect("read");
                if (!tokens.acceptAny("committed", "uncommitted")) {
                    throw tokens.syntaxError();
                }
            } else if (tokens.accept("read", "only")) {
                readOnly = true;
            } else if (!tokens.accept("not", "deferrable")) {
                tokens.refuse("deferrable", "snapshot");
                tokens.expect("read", "write");
                readOnly = false;
            }
            tokens.accept(",");
        }
        return readOnly;
    }

    private Statement end(Simple statement) {
        tokens.take();
        tokens.acceptAny("work", "transaction");
        tokens.accept("and", "no", "chain");
        tokens.refuseAs("AND CHAIN", "and");
        tokens.refuseAs("SAVEPOINT", "to");
        tokens.refuseAs("two-phase commit", "prepared");
        return statement;
    }

    private Statement show() {
        tokens.expect("show");
        return new Show(settingName());
    }

    private Statement setOrReset(Reach reach) {
        boolean system = reach == Reach.SYSTEM;
        if (tokens.accept("reset")) {
            return new SetSetting(
                    system ? "ALTER SYSTEM" : "RESET", tokens.accept("all") ? null : settingName(), null, reach);
        }
        tokens.expect("set");
        if (system) {
            return set("ALTER SYSTEM", reach);
        } else if (tokens.accept("session", "characteristics", "as", "transaction")) {
            return setModes("default_", Reach.SESSION);
        } else if (tokens.accept("local")) {
            return set("SET", Reach.TRANSACTION);
        }
        tokens.accept("session");
        return tokens.accept("transaction") ? setModes("", Reach.TRANSACTION) : set("SET", reach);
    }

    private Statement setModes(String prefix, Reach reach) {
        if (tokens.atStatementEnd()) {
            throw tokens.syntaxError();
        }
        Boolean readOnly = transactionModes();
        return readOnly == null
                ? new SetSetting("SET", prefix + "transaction_isolation", "read committed", reach)
                : new SetSetting("SET", prefix + "transaction_read_only", readOnly.toString(), reach);
    }

    private Statement set(String tag, Reach reach) {
        tokens.refuse("role", "authorization", "constraints", "schema", "names");
        boolean timeZone = tokens.at("time");
        String name = settingName();
        if (!timeZone && !tokens.accept("to")) {
            tokens.expect("=");
        }
        boolean toDefault = tokens.accept("default") || (timeZone && tokens.accept("local"));
        return new SetSetting(tag, name, toDefault ? null : String.join(", ", tokens.list(this::settingValue)), reach);
    }

    private String settingName() {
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
        String sign = tokens.at("-") || tokens.at("+") ? tokens.take().text() : "";
        return sign + (tokens.peek().kind() == Token.Kind.NUMBER ? tokens.take().text() : tokens.label());
    }
}
