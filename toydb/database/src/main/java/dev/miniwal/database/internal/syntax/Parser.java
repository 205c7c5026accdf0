package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.syntax.Ddl.Written;
import dev.miniwal.database.internal.syntax.Expression.TypeName;
import dev.miniwal.database.internal.syntax.Statement.Deallocate;
import dev.miniwal.database.internal.syntax.Statement.Execute;
import dev.miniwal.database.internal.syntax.Statement.Explain;
import dev.miniwal.database.internal.syntax.Statement.Prepare;
import dev.miniwal.database.internal.syntax.Statement.Reach;
import dev.miniwal.database.internal.syntax.Statement.SetSavepoint;
import dev.miniwal.database.internal.syntax.Statement.Show;
import dev.miniwal.database.internal.syntax.Statement.Simple;
import dev.miniwal.database.internal.syntax.Statement.Vacuum;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses statements by recursive descent. Valid SQL that miniwal lacks is refused by name with SQLSTATE 0A000, so that
 * a syntax error means a mistake.
 */
public final class Parser {
    private static final Set<String> OTHER_STATEMENTS = Tokens.words("""
call close cluster declare do fetch grant import listen load move notify reassign refresh reindex revoke
security unlisten""");

    private final Tokens tokens;
    private final QueryParser queries;
    private final WriteParser writes;
    private final DdlParser definitions;
    private final SessionParser session;

    /** A statement, its own text, and how many tokens that has. */
    public record Parsed(Statement statement, String sql, int tokens) {}

    private Parser(String sql, Runnable beforeEachToken) {
        tokens = new Tokens(Unicode.check(sql), beforeEachToken);
        queries = new QueryParser(tokens);
        writes = new WriteParser(tokens, queries);
        definitions = new DdlParser(tokens, queries);
        session = new SessionParser(tokens);
    }

    /** {@code beforeEachToken} may throw, to stop a script that is cancelled or outgrows its memory. */
    public static List<Parsed> script(String sql, Runnable beforeEachToken) {
        return new Parser(sql, beforeEachToken).statements();
    }

    public static Expression expression(String sql) {
        return whole(sql, parser -> parser.queries.expressions.expression());
    }

    public static Query query(String sql) {
        return whole(sql, parser -> parser.queries.query());
    }

    public static TypeName typeName(String sql) {
        return whole(sql, parser -> TypeNames.parse(parser.tokens));
    }

    private static <T> T whole(String sql, Function<Parser, T> part) {
        Parser parser = new Parser(sql, () -> {});
        T tree = part.apply(parser);
        parser.expectEnd();
        return tree;
    }

    private void expectEnd() {
        if (!tokens.atStatementEnd()) {
            throw tokens.syntaxError();
        }
    }

    private List<Parsed> statements() {
        List<Parsed> statements = new ArrayList<>();
        while (tokens.peek().kind() != Token.Kind.END) {
            if (!tokens.accept(";")) {
                int before = tokens.count();
                Written<Statement> statement = tokens.written(this::statement);
                statements.add(new Parsed(statement.tree(), statement.sql(), tokens.count() - before));
                expectEnd();
            }
        }
        return statements;
    }

    private Statement statement() {
        String verb = tokens.word();
        if (tokens.atAny("(", "select", "with", "values", "table", "insert", "update", "delete", "merge")) {
            return writes.statement();
        } else if (tokens.at("copy")) {
            return writes.copy();
        }
        Supplier<Statement> rest = after(verb);
        if (rest == null) {
            throw OTHER_STATEMENTS.contains(verb)
                    ? tokens.unsupported(verb.toUpperCase(Locale.ROOT))
                    : tokens.syntaxError();
        }
        tokens.take();
        return rest.get();
    }

    /** What parses the rest of a statement that begins with the word. */
    private @Nullable Supplier<Statement> after(String verb) {
        return switch (verb) {
            case "create" -> () -> tokens.accept("extension") ? extension() : definitions.create();
            case "alter" -> () -> tokens.accept("system") ? alterSystem() : definitions.alter();
            case "drop" -> definitions::drop;
            case "truncate" -> definitions::truncate;
            case "comment" -> definitions::comment;
            case "vacuum", "analyze", "analyse" -> () -> vacuum(!verb.equals("vacuum"));
            case "explain" -> this::explain;
            case "set" -> session::set;
            case "reset" -> () -> session.reset(Reach.SESSION);
            case "show" -> () -> new Show(session.settingName());
            case "begin", "start" -> () -> session.begin(verb);
            case "commit", "end" -> () -> session.end(true);
            case "rollback", "abort" -> () -> session.end(false);
            case "savepoint" -> () -> new SetSavepoint(tokens.name().text());
            case "release" -> () -> session.endSavepoint(false);
            case "lock" -> () -> session.lock(queries);
            case "discard" -> session::discard;
            case "prepare" -> this::prepare;
            case "execute" ->
                () -> new Execute(
                        tokens.name(),
                        tokens.at("(") ? tokens.inParentheses(queries.expressions::expression) : List.of());
            case "deallocate" -> this::deallocate;
            case "checkpoint" -> () -> Simple.CHECKPOINT;
            default -> null;
        };
    }

    private Statement extension() {
        tokens.accept("if", "not", "exists");
        if (!tokens.acceptAny("pg_walinspect", "injection_points")) {
            throw tokens.unsupported("extension " + quote(tokens.label()));
        }
        return Simple.CREATE_EXTENSION;
    }

    private Statement alterSystem() {
        if (tokens.accept("reset")) {
            return session.reset(Reach.SYSTEM);
        }
        tokens.expect("set");
        return session.assignment("ALTER SYSTEM", Reach.SYSTEM);
    }

    private Statement vacuum(boolean onlyAnalyze) {
        tokens.refuseAs("VACUUM with an option other than ANALYZE", "full", "freeze", "verbose");
        if (!tokens.acceptAny("analyze", "analyse") && !tokens.accept("(", "analyze", ")")) {
            tokens.refuseAs("VACUUM with an option other than ANALYZE", "(");
        }
        Statement vacuum =
                new Vacuum(tokens.atStatementEnd() ? List.of() : tokens.list(tokens::qualifiedName), onlyAnalyze);
        tokens.refuseAs("ANALYZE of some columns", "(");
        return vacuum;
    }

    private Statement explain() {
        boolean analyze = tokens.acceptAny("analyze", "analyse");
        Map<String, Boolean> options = new HashMap<>(Map.of("analyze", analyze, "wal", false));
        if (!analyze && tokens.at("(") && !queries.atSubquery()) {
            tokens.inParentheses(this::explainOption)
                    .forEach(option -> options.put(option.getKey(), option.getValue()));
        }
        tokens.refuseAs("EXPLAIN VERBOSE", "verbose");
        tokens.refuseAs("EXPLAIN of this statement", "create", "execute", "declare");
        return new Explain(
                writes.statement(), options.getOrDefault("analyze", false), options.getOrDefault("wal", false));
    }

    /** There are never any costs, times or buffers to show, so those can only be turned off. */
    private Map.Entry<String, Boolean> explainOption() {
        boolean canShow = tokens.atAny("analyze", "analyse", "wal");
        boolean isOff = Stream.of("off", "false", "0").anyMatch(tokens.peek(1)::is);
        if (!canShow && !(isOff && tokens.atAny("costs", "timing", "summary", "buffers", "verbose"))) {
            throw tokens.unsupported("this option of EXPLAIN");
        }
        String name = tokens.label().replace("analyse", "analyze");
        tokens.acceptAny("on", "true", "1", "off", "false", "0");
        return Map.entry(name, !isOff);
    }

    private Statement prepare() {
        if (tokens.at("transaction") && tokens.peek(1).kind() == Token.Kind.STRING) {
            throw tokens.unsupported("two-phase commit");
        }
        String name = tokens.name().text();
        List<TypeName> types = tokens.at("(") ? tokens.inParentheses(() -> TypeNames.parse(tokens)) : List.of();
        tokens.expect("as");
        return new Prepare(name, types, writes.statement());
    }

    private Statement deallocate() {
        tokens.accept("prepare");
        return new Deallocate(tokens.accept("all") ? null : tokens.name().text());
    }
}
