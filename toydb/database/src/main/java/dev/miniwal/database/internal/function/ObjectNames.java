package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.UNDEFINED_FUNCTION;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_OBJECT;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.EnumType;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.SearchPath;
import dev.miniwal.database.internal.syntax.Expression.TypeName;
import dev.miniwal.database.internal.syntax.Names;
import dev.miniwal.database.internal.syntax.Parser;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.ObjectName;
import dev.miniwal.database.internal.type.Type;
import java.util.Optional;

/** Between the names and the oids of objects, for {@code regclass} and its kin. */
public final class ObjectNames {
    /** The one role, which owns everything. */
    public static final int OWNER = 10;

    private ObjectNames() {}

    public static ObjectName named(Base kind, String name, Context context) {
        return numbered(
                kind,
                switch (kind) {
                    case REGCLASS -> relation(Names.qualified(name), context);
                    case REGNAMESPACE ->
                        context.searchPath()
                                .requireSchema(Names.qualified(name).text(), 0)
                                .oid();
                    case REGTYPE -> type(Parser.typeName(name), context).oid();
                    case REGROLE -> {
                        if (!Names.qualified(name).text().equals(context.user())) {
                            throw UNDEFINED_OBJECT.error("role " + quote(name) + " does not exist");
                        }
                        yield OWNER;
                    }
                    default ->
                        context.functions()
                                .oidOf(Names.qualified(name).text())
                                .orElseThrow(
                                        () -> UNDEFINED_FUNCTION.error("function " + quote(name) + " does not exist"));
                },
                context);
    }

    private static int relation(QualifiedName name, Context context) {
        String key = name.schema() == null || name.schema().equals("pg_catalog") ? name.text() : name.toString();
        return (key.startsWith("pg_") || key.contains(".") ? context.views().oidOf(key) : Optional.<Integer>empty())
                .or(() ->
                        Optional.ofNullable(context.searchPath().relation(name)).map(Definition::oid))
                .orElseThrow(() -> SearchPath.noSuchRelation(name));
    }

    private static Type type(TypeName name, Context context) {
        Type type = context.searchPath().enumType(name.name()) instanceof EnumType found
                ? context.catalog().typeOf(found)
                : Type.builtIn(name.name().text());
        if (type == null) {
            throw UNDEFINED_OBJECT.error("type " + quote(name.name().toString()) + " does not exist");
        }
        return name.array() ? type.array() : type;
    }

    /** An oid that stands for nothing is shown as its number. */
    public static ObjectName numbered(Base kind, long oid, Context context) {
        Optional<String> name = oid == 0
                ? Optional.of("-")
                : switch (kind) {
                    case REGCLASS, REGNAMESPACE ->
                        Optional.ofNullable(context.catalog().refresh().find((int) oid))
                                .filter(found -> (found instanceof Schema) == (kind == Base.REGNAMESPACE))
                                .map(context.searchPath()::nameOf)
                                .or(() ->
                                        kind == Base.REGCLASS ? context.views().nameOf(oid) : Optional.empty());
                    case REGTYPE ->
                        Optional.ofNullable(context.catalog().type((int) oid)).map(Type::toString);
                    case REGROLE ->
                        Optional.of(Names.quoteIfNeeded(context.user())).filter(user -> oid == OWNER);
                    default -> context.functions().nameOf(oid);
                };
        return new ObjectName(oid, name.orElse(Long.toString(oid)));
    }
}
