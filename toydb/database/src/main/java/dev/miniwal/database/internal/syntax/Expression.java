package dev.miniwal.database.internal.syntax;

import static dev.miniwal.database.internal.SqlState.STATEMENT_TOO_COMPLEX;

import dev.miniwal.database.internal.syntax.Query.Order;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.sql.SqlException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as it was written. Positions count {@code char}s of the text from 1. */
public sealed interface Expression {
    /** How deep expressions may nest, so that no walk over one can overflow the stack. */
    int MAX_DEPTH = 256;

    int position();

    static SqlException tooDeep(int position) {
        return STATEMENT_TOO_COMPLEX.error("expression is nested more than " + MAX_DEPTH + " levels deep", position);
    }

    /** A quoted string, or NULL. Its type comes from where it is used. */
    record Quoted(@Nullable String text, int position) implements Expression {}

    record Numeral(String text, int position) implements Expression {}

    record Truth(boolean value, int position) implements Expression {}

    record Parameter(int number, int position) implements Expression {}

    record Reference(@Nullable String table, String column, int position) implements Expression {}

    record Star(@Nullable String table, int position) implements Expression {}

    record Default(int position) implements Expression {}

    record Conversion(Expression operand, TypeName type, int position) implements Expression {}

    /** A call of a function, or of an operator, which is a function whose name is a symbol. */
    record Invocation(String name, List<Expression> arguments, Aggregation aggregation, int position)
            implements Expression {
        public static Invocation of(String name, int position, Expression... arguments) {
            return new Invocation(name, List.of(arguments), Aggregation.NONE, position);
        }
    }

    /** What only the call of an aggregate or a window function may have. */
    record Aggregation(
            boolean distinct,
            List<Order> orderBy,
            @Nullable Expression filter,
            @Nullable Over over) {
        public static final Aggregation NONE = new Aggregation(false, List.of(), null, null);
    }

    /** A window, which may build on a named one. */
    record Over(
            @Nullable Name base,
            List<Expression> partitionBy,
            List<Order> orderBy,
            @Nullable Frame frame) {}

    /** How far a frame goes. It always starts with its partition. */
    enum Frame {
        TO_LAST_PEER,
        TO_CURRENT_ROW,
        TO_END
    }

    record Subquery(Subquery.Kind kind, Query query, int position) implements Expression {
        public enum Kind {
            VALUE,
            EXISTS,
            ARRAY
        }
    }

    /** An operator with {@code ANY} or {@code ALL}, over an array or a {@link Subquery}. */
    record Quantified(String operator, boolean all, Expression subject, Expression candidates, int position)
            implements Expression {}

    /** A field of a record, as in {@code (pair).left}. */
    record Selection(Expression record, String field, int position) implements Expression {}

    /** An argument written as {@code name => value}. */
    record Named(String name, Expression value, int position) implements Expression {}

    /** What no function could do, since it looks at NULLs, takes any type, or leaves some operands unevaluated. */
    record Form(Form.Kind kind, List<Expression> operands, int position) implements Expression {
        public enum Kind {
            AND,
            OR,
            NOT,
            IS_NULL,
            IS_TRUE,
            IS_FALSE,
            IS_UNKNOWN,
            IS_DISTINCT,
            /** The subject, then the list. */
            IN,
            BETWEEN,
            /** Conditions and results in turn, then the result of {@code ELSE}. */
            CASE,
            /** The subject, then as {@link #CASE} with values for conditions. */
            CASE_OF,
            /** The array, then its subscript, or the two bounds of a slice. */
            SUBSCRIPT,
            // From here on, a column is named after the form.
            ROW,
            ARRAY,
            COALESCE,
            NULLIF,
            GREATEST,
            LEAST
        }
    }

    /** A type under PostgreSQL's one-word name for it, with the numbers in its parentheses. */
    record TypeName(QualifiedName name, List<Integer> modifiers, boolean array) {
        public static TypeName of(String name, int position) {
            return new TypeName(new QualifiedName(null, name, position), List.of(), false);
        }

        public int position() {
            return name.position();
        }
    }
}
