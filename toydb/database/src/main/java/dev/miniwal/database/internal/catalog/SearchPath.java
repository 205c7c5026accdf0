package dev.miniwal.database.internal.catalog;

import static dev.miniwal.database.internal.SqlState.DATA_CORRUPTED;
import static dev.miniwal.database.internal.SqlState.INVALID_SCHEMA_NAME;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_TABLE;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.syntax.Names;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a name means to one session: its temporary schema comes first, and then those of {@code search_path}. */
public final class SearchPath {
    private final Catalog catalog;
    private final Supplier<String> setting;
    private final Supplier<String> user;
    private final String temporaryName;
    private String parsedFrom = "";
    private List<String> names = List.of();

    public SearchPath(Catalog catalog, Supplier<String> setting, Supplier<String> user, int sessionNumber) {
        this.catalog = catalog;
        this.setting = setting;
        this.user = user;
        this.temporaryName = Schema.TEMPORARY_PREFIX + sessionNumber;
    }

    public String temporaryName() {
        return temporaryName;
    }

    /** The schemas of {@code search_path} that exist. */
    public List<Schema> schemas() {
        if (!setting.get().equals(parsedFrom)) {
            parsedFrom = setting.get();
            names = Names.split(parsedFrom, ",");
        }
        catalog.refresh();
        return names.stream()
                .map(name -> schema(name.equals("$user") ? user.get() : name))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    public @Nullable Schema schema(String name) {
        return catalog.schema(name.equals("pg_temp") ? temporaryName : name);
    }

    public Schema requireSchema(String name, int position) {
        catalog.refresh();
        Schema schema = schema(name);
        if (schema == null) {
            throw INVALID_SCHEMA_NAME.error("schema " + quote(name) + " does not exist", position);
        }
        return schema;
    }

    /** A table, index, sequence or view, not yet locked. */
    public @Nullable Definition relation(QualifiedName name) {
        return find(name, catalog::relation);
    }

    public @Nullable Definition enumType(QualifiedName name) {
        return find(name, catalog::enumType);
    }

    private @Nullable Definition find(QualifiedName name, BiFunction<Integer, String, @Nullable Definition> inSchema) {
        List<Schema> path = schemas();
        Stream<Schema> searched = name.schema() != null
                ? Stream.ofNullable(schema(name.schema()))
                : Stream.concat(Stream.ofNullable(schema("pg_temp")), path.stream());
        return searched.map(schema -> inSchema.apply(schema.oid(), name.text()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Locks the relation that has the name once the lock is granted. Returns null if there is none. */
    public @Nullable Definition lockRelation(QualifiedName name, LockMode mode, boolean waits) {
        Definition found = relation(name);
        while (found != null) {
            Definition locked = catalog.lock(found.oid(), mode, waits);
            Definition before = found;
            found = relation(name);
            if (locked == null && before.equals(found)) {
                throw DATA_CORRUPTED.error(
                        "a salvage has left relation " + quote(name.text()) + " without its definition");
            } else if (found != null
                    && locked != null
                    && found.oid() == locked.oid()
                    && found.holder() == locked.holder()) {
                return found;
            }
        }
        return null;
    }

    public static SqlException noSuchRelation(QualifiedName name) {
        return UNDEFINED_TABLE.error("relation " + quote(name.toString()) + " does not exist", name.position());
    }

    /** Whether its bare name finds it. */
    public boolean isVisible(Definition definition) {
        QualifiedName bare = new QualifiedName(null, definition.name(), 0);
        Definition found = definition instanceof EnumType ? enumType(bare) : relation(bare);
        return definition instanceof Schema || (found != null && found.oid() == definition.oid());
    }

    /** The shortest name that finds it, as it is written in SQL. */
    public String nameOf(Definition definition) {
        return (isVisible(definition)
                        ? ""
                        : Names.quoteIfNeeded(catalog.schemaOf(definition).name()) + ".")
                + Names.quoteIfNeeded(definition.name());
    }
}
