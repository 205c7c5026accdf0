package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.UNDEFINED_OBJECT;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.sql.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A type with its length or precision.
 *
 * @param modifier in PostgreSQL's encoding, which clients decode; -1 for none. An array has that of its elements
 * @param members the fields of a record, or the one nameless member that stands for an array's elements
 */
public record Type(
        Base base,
        int modifier,
        List<Member> members,
        @Nullable Enumeration labels) {
    /** A named part of a record, or a column of a function's rows. */
    public record Member(String name, Type type) {}

    public static final Type BOOLEAN = of(Base.BOOLEAN);
    public static final Type SMALLINT = of(Base.SMALLINT);
    public static final Type INTEGER = of(Base.INTEGER);
    public static final Type BIGINT = of(Base.BIGINT);
    public static final Type NUMERIC = of(Base.NUMERIC);
    public static final Type DOUBLE = of(Base.DOUBLE);
    public static final Type TEXT = of(Base.TEXT);
    public static final Type TIMESTAMP = of(Base.TIMESTAMP);
    public static final Type UNKNOWN = of(Base.UNKNOWN);

    private static final Map<String, Base> BY_NAME = new HashMap<>();

    static {
        for (Base base : Base.values()) {
            if (base.oid() != 0) {
                BY_NAME.put(base.shortName(), base);
            }
        }
    }

    public static Type of(Base base) {
        List<Member> members = switch (base) {
            case INT2VECTOR -> List.of(new Member("", of(Base.SMALLINT)));
            case OIDVECTOR -> List.of(new Member("", of(Base.OID)));
            default -> List.of();
        };
        return new Type(base, -1, members, null);
    }

    public static Type of(Enumeration labels) {
        return new Type(Base.ENUM, -1, List.of(), labels);
    }

    /** The type that a client of the public API means. */
    public static Type of(SqlType declared) {
        return declared == SqlType.ARRAY ? UNKNOWN : requireNonNull(builtIn(declared.oid()));
    }

    public static Type recordOf(List<Member> fields) {
        return new Type(Base.RECORD, -1, List.copyOf(fields), null);
    }

    /** Looks up one of PostgreSQL's one-word names, such as {@code int4} or, for its array, {@code _int4}. */
    public static @Nullable Type builtIn(String name) {
        Base base = BY_NAME.get(name.startsWith("_") ? name.substring(1) : name);
        return base == null ? null : name.startsWith("_") ? of(base).array() : of(base);
    }

    public static @Nullable Type builtIn(int oid) {
        for (Base base : Base.values()) {
            if (oid != 0 && (base.oid() == oid || base.arrayOid() == oid)) {
                return base.oid() == oid ? of(base) : of(base).array();
            }
        }
        return null;
    }

    public Type array() {
        if (base == Base.ARRAY) {
            throw unsupported("an array of more than one dimension");
        } else if (labels == null && base.arrayOid() == 0) {
            throw UNDEFINED_OBJECT.error("could not find array type for data type " + this);
        }
        return new Type(Base.ARRAY, modifier, List.of(new Member("", this)), null);
    }

    public boolean isArray() {
        return base.category() == 'A';
    }

    public Type element() {
        return members.get(0).type();
    }

    /** The subscript of an array's first element. */
    public int lowerBound() {
        return base == Base.ARRAY ? 1 : 0;
    }

    public Type withModifier(int other) {
        if (other == modifier) {
            return this;
        }
        return base == Base.ARRAY ? element().withModifier(other).array() : new Type(base, other, members, labels);
    }

    public Type unmodified() {
        return withModifier(-1);
    }

    /** Whether the two differ at most in length or precision. */
    public boolean isSameAs(Type other) {
        return base == other.base
                && Objects.equals(labels, other.labels)
                && (base != Base.ARRAY || element().isSameAs(other.element()));
    }

    public int oid() {
        if (base == Base.ARRAY) {
            Enumeration ofElement = element().labels;
            return ofElement != null ? ofElement.arrayOid() : element().base.arrayOid();
        }
        return labels != null ? labels.oid() : base.oid();
    }

    /** The name with its length or precision, such as {@code character varying(20)}. */
    public String inFull() {
        return base == Base.ARRAY ? element().inFull() + "[]" : Modifiers.describe(this);
    }

    @Override
    public String toString() {
        return base == Base.ARRAY ? element() + "[]" : labels != null ? labels.name() : base.sqlName();
    }
}
