package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.UNDEFINED_OBJECT;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.EnumType;
import dev.miniwal.database.internal.catalog.SearchPath;
import dev.miniwal.database.internal.catalog.StoredSql;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.View;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.syntax.Expression.TypeName;
import dev.miniwal.database.internal.syntax.Parser;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Modifiers;
import dev.miniwal.database.internal.type.ObjectName;
import dev.miniwal.database.internal.type.Style;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.storage.spi.lock.LockMode;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the relations and types that some SQL names. For new SQL it goes by the search path, and keeps a note of all
 * that it was asked, which {@link #store} makes permanent. For stored SQL it goes by that note.
 */
public final class Lookup implements Style {
    private static final Pattern OTHER_TYPES = Pattern.compile(
            "timetz|jsonpath|xml|money|inet|cidr|macaddr8?|varbit|xid8?|tid|reg[a-z]+|point|line|lseg|box|path|polygon|circle|tsvector|tsquery|\\w+range|aclitem");

    private final Binding binding;
    private final Context context;
    private final @Nullable StoredSql stored;
    private final Map<String, Integer> objects = new HashMap<>();
    private final Map<Integer, Map<Integer, String>> columns = new HashMap<>();
    private final Map<String, String> style = new HashMap<>();

    Lookup(Binding binding, @Nullable StoredSql stored) {
        this.binding = binding;
        this.context = binding.context();
        this.stored = stored;
    }

    public StoredSql store(String sql) {
        return new StoredSql(sql, objects, columns, style);
    }

    /** The name of the computed relation that a name means, or null. They come before any on the search path. */
    public @Nullable String systemRelation(QualifiedName name) {
        String key = name.schema() == null || name.schema().equals("pg_catalog") ? name.text() : name.toString();
        return (key.startsWith("pg_") || key.startsWith("information_schema."))
                        && context.views().has(key)
                ? key
                : null;
    }

    /** Locks a relation. */
    public Definition relation(QualifiedName name, LockMode mode) {
        if (systemRelation(name) != null) {
            throw WRONG_OBJECT_TYPE.error(quote(name.text()) + " is a view, not a table", name.position());
        }
        Catalog catalog = binding.catalog();
        Integer known = stored == null ? null : stored.objects().get(name.toString());
        Definition found =
                known != null ? catalog.lock(known, mode) : context.searchPath().lockRelation(name, mode, true);
        if (found == null) {
            boolean system = "information_schema".equals(name.schema())
                    || (name.text().startsWith("pg_")
                            && (name.schema() == null || name.schema().equals("pg_catalog")));
            throw system
                    ? unsupported("system catalog " + quote(name.toString())).withPosition(name.position())
                    : SearchPath.noSuchRelation(name);
        }
        binding.locked(found.oid(), mode);
        objects.put(name.toString(), found.oid());
        return found;
    }

    /** Locks a table that is to be written. */
    public TypedTable target(QualifiedName name) {
        Definition found = relation(name, LockMode.ROW_EXCLUSIVE);
        if (!(found instanceof Table)) {
            throw (found instanceof View
                            ? unsupported("writing to a view")
                            : WRONG_OBJECT_TYPE.error(quote(name.text()) + " is not a table"))
                    .withPosition(name.position());
        }
        return binding.tables().get(found.oid());
    }

    /** The columns that can be named, by their numbers. */
    Map<Integer, String> columnsOf(int relation, List<Attribute> attributes) {
        if (stored != null) {
            return new TreeMap<>(stored.columns().getOrDefault(relation, Map.of()));
        }
        Map<Integer, String> names = new TreeMap<>();
        IntStream.range(0, attributes.size())
                .filter(i -> !attributes.get(i).isDropped())
                .forEach(i -> names.put(i, attributes.get(i).name()));
        return names;
    }

    void use(Binding.Origin column) {
        columns.computeIfAbsent(column.relation(), none -> new HashMap<>()).put(column.column(), column.name());
    }

    public Type type(TypeName name) {
        try {
            Type type = Modifiers.apply(typeNamed(name.name()), name.modifiers());
            return name.array() ? type.array() : type;
        } catch (SqlException e) {
            throw e.withPosition(name.position());
        }
    }

    private Type typeNamed(QualifiedName name) {
        boolean system = name.schema() == null || name.schema().equals("pg_catalog");
        Type builtIn = system || "public".equals(name.schema()) ? Type.builtIn(name.text()) : null;
        if (builtIn != null && builtIn.base().category() != 'P' && builtIn.base() != Base.UNKNOWN) {
            return builtIn;
        }
        Catalog catalog = binding.catalog();
        Integer known = stored == null ? null : stored.objects().get("type " + name);
        Definition found =
                known != null ? catalog.find(known) : context.searchPath().enumType(name);
        if (found != null && catalog.lock(found.oid(), LockMode.ACCESS_SHARE) instanceof EnumType type) {
            objects.put("type " + name, type.oid());
            return catalog.typeOf(type);
        } else if (builtIn != null
                || (system && OTHER_TYPES.matcher(name.text()).matches())
                || "information_schema".equals(name.schema())) {
            throw unsupported("type " + name.text());
        } else if (context.searchPath().relation(name) instanceof Table) {
            throw unsupported("a table's row as a type");
        } else if (name.schema() != null) {
            context.searchPath().requireSchema(name.schema(), name.position());
        }
        throw UNDEFINED_OBJECT.error("type " + quote(name.toString()) + " does not exist");
    }

    @Override
    public ObjectName objectNamed(Base kind, String name) {
        Catalog catalog = binding.catalog();
        if (kind == Base.REGTYPE) {
            Type type = type(Parser.typeName(name));
            return new ObjectName(type.oid(), type.toString());
        }
        Integer known = stored == null || kind != Base.REGCLASS
                ? null
                : stored.objects().get(name);
        ObjectName found = known != null ? objectNumbered(kind, known) : context.objectNamed(kind, name);
        if (kind == Base.REGCLASS && catalog.find((int) found.oid()) != null) {
            objects.put(name, (int) found.oid());
        }
        return found;
    }

    @Override
    public ObjectName objectNumbered(Base kind, long oid) {
        return context.objectNumbered(kind, oid);
    }

    @Override
    public ZoneId zone() {
        String noted = stored == null ? null : stored.style().get("zone");
        ZoneId zone = noted == null ? context.zone() : ZoneId.of(noted);
        style.put("zone", zone.getId());
        return zone;
    }

    @Override
    public String dateOrder() {
        String order = stored == null ? context.dateOrder() : stored.style().getOrDefault("order", "MDY");
        style.put("order", order);
        return order;
    }

    @Override
    public Instant transactionStart() {
        String noted = stored == null ? null : stored.style().get("now");
        Instant now = noted == null ? context.transactionStart() : Instant.parse(noted);
        style.put("now", now.toString());
        return now;
    }
}
