package dev.miniwal.database.internal.syntax;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.syntax.Expression.TypeName;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.type.Interval;
import java.util.List;
import java.util.Set;

/** Parses the SQL standard's spellings of types, some of several words, into PostgreSQL's one-word names. */
final class TypeNames {
    private static final int MAX_REAL_BITS = 24;
    private static final Set<String> SIZED =
            Tokens.words("timestamp timestamptz time interval numeric decimal varchar char");

    private TypeNames() {}

    /** Whether a literal such as {@code timestamp '2030-01-01'} starts here. */
    static boolean startsLiteral(Tokens tokens) {
        boolean sized = SIZED.contains(tokens.peek().text())
                && tokens.peek(1).is("(")
                && tokens.peek(3).is(")");
        int next = sized ? 4 : 1;
        return tokens.peek(next).kind() == Token.Kind.STRING
                || (tokens.at("double") && tokens.peek(1).is("precision"))
                || (tokens.at("character") && tokens.peek(1).is("varying"))
                || ((tokens.at("timestamp") || tokens.at("time"))
                        && tokens.peek(next + 1).is("time"));
    }

    static TypeName parse(Tokens tokens) {
        int position = tokens.position();
        boolean keyword =
                tokens.peek().kind() == Token.Kind.WORD && !tokens.peek(1).is(".");
        QualifiedName written = tokens.qualifiedName();
        String name = keyword ? oneWord(written.text(), tokens) : written.text();
        List<Integer> modifiers = tokens.at("(") ? tokens.inParentheses(tokens::integer) : List.of();
        if ((name.equals("timestamp") || name.equals("time")) && !tokens.accept("without", "time", "zone")) {
            name = tokens.accept("with", "time", "zone") ? name + "tz" : name;
        } else if (keyword && name.equals("char")) {
            name = "bpchar";
            modifiers = modifiers.isEmpty() ? List.of(1) : modifiers;
        } else if (keyword && name.equals("float")) {
            name = modifiers.isEmpty() || modifiers.get(0) > MAX_REAL_BITS ? "float8" : "float4";
            modifiers = List.of();
        } else if (name.equals("interval")) {
            modifiers = modifiers.isEmpty() ? intervalFields(tokens) : List.of(Interval.ALL_FIELDS, modifiers.get(0));
        } else if (name.equals("bit")) {
            throw SqlState.unsupported("type bit").withPosition(position);
        }
        boolean array = tokens.accept("array");
        while (tokens.accept("[")) {
            if (!tokens.at("]")) {
                tokens.integer(); // PostgreSQL ignores the size too.
            }
            tokens.expect("]");
            tokens.refuseAs("an array of more than one dimension", "[");
            array = true;
        }
        return new TypeName(new QualifiedName(written.schema(), name, position), modifiers, array);
    }

    private static String oneWord(String first, Tokens tokens) {
        return switch (first) {
            case "boolean" -> "bool";
            case "smallint" -> "int2";
            case "int", "integer" -> "int4";
            case "bigint" -> "int8";
            case "real" -> "float4";
            case "double" -> tokens.accept("precision") ? "float8" : first;
            case "decimal", "dec" -> "numeric";
            case "national" -> tokens.acceptAny("char", "character") ? oneWord("char", tokens) : first;
            case "char", "character", "nchar" -> tokens.accept("varying") ? "varchar" : "char";
            default -> first;
        };
    }

    /** Parses such as {@code DAY TO SECOND(3)}, if it is there, into an interval's modifiers. */
    static List<Integer> intervalFields(Tokens tokens) {
        int first = Interval.FIELDS.indexOf(tokens.word());
        if (first < 0) {
            return List.of();
        }
        tokens.take();
        int last = first;
        if (tokens.accept("to")) {
            last = Interval.FIELDS.indexOf(tokens.word());
            if (last <= first) {
                throw tokens.syntaxError();
            }
            tokens.take();
        }
        int mask = Interval.mask(first, last);
        return tokens.at("(") ? List.of(mask, tokens.enclosed(tokens::integer)) : List.of(mask);
    }
}
