package dev.miniwal.database.internal.syntax;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.syntax.Expression.TypeName;
import java.util.List;

/** Parses the SQL standard's spellings of types, some of several words, into PostgreSQL's one-word names. */
final class TypeNames {
    private static final int MAX_REAL_BITS = 24;

    private TypeNames() {}

    /** Whether a literal such as {@code timestamp '2030-01-01'} starts here. */
    static boolean startsLiteral(Tokens tokens) {
        Token second = tokens.peek(1);
        return second.kind() == Token.Kind.STRING
                || (tokens.at("double") && second.is("precision"))
                || (tokens.at("timestamp") && tokens.peek(2).is("time"));
    }

    static TypeName parse(Tokens tokens) {
        int position = tokens.position();
        String name = tokens.accept("double", "precision")
                ? "float8"
                : tokens.qualifiedName().text();
        name = switch (name) {
            case "boolean" -> "bool";
            case "smallint" -> "int2";
            case "int", "integer" -> "int4";
            case "bigint" -> "int8";
            case "decimal", "dec" -> "numeric";
            case "char", "character" -> tokens.accept("varying") ? "varchar" : "char";
            default -> name;
        };
        List<Integer> modifiers = tokens.at("(") ? tokens.inParentheses(tokens::integer) : List.of();
        if (name.equals("timestamp") && !tokens.accept("without", "time", "zone")) {
            name = tokens.accept("with", "time", "zone") ? "timestamptz" : name;
        } else if (name.equals("char")) {
            name = "bpchar";
            modifiers = modifiers.isEmpty() ? List.of(1) : modifiers;
        } else if (name.equals("float")) {
            name = modifiers.isEmpty() || modifiers.get(0) > MAX_REAL_BITS ? "float8" : "real";
            modifiers = List.of();
        } else if (name.equals("time") || name.equals("interval") || name.equals("bit")) {
            throw SqlState.unsupported("type " + name).withPosition(position);
        }
        tokens.refuseAs("an array", "[", "array");
        return new TypeName(name, modifiers, position);
    }
}
