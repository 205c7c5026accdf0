package dev.miniwal.database.internal.pgcatalog;

import static dev.miniwal.database.internal.function.Routine.Kind.STABLE;

import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.EnumType;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.View;
import dev.miniwal.database.internal.function.Arguments;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.Library;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What {@code COMMENT ON} has said. */
final class Comments {
    private Comments() {}

    static void define(Library functions, Library views) {
        Computed.define(
                views,
                "pg_description",
                2609,
                "objoid oid, classoid oid, objsubid int4, description text",
                Comments::all);
        functions.define("obj_description(oid, catalog name = '') text", STABLE, Comments::ofObject);
        functions.define("col_description(oid, int4) text", STABLE, a -> {
            Definition found = CatalogFunctions.find(a);
            List<Attribute> columns = found instanceof Table || found instanceof View
                    ? RelationCatalogs.columnsOf(found, a.context())
                    : List.of();
            return a.integer(1) < 1 || a.integer(1) > columns.size()
                    ? null
                    : orNull(columns.get((int) a.integer(1) - 1).comment());
        });
    }

    private static void all(Context context, Computed.Output out) {
        for (Definition object : context.catalog().all()) {
            List<String> comments = new ArrayList<>(List.of(object.title().comment()));
            if (object instanceof Table || object instanceof View) {
                RelationCatalogs.columnsOf(object, context).forEach(column -> comments.add(column.comment()));
            }
            for (int part = 0; part < comments.size(); part++) {
                if (!comments.get(part).isEmpty()) {
                    out.row(object.oid(), catalogOf(object), part, comments.get(part));
                }
            }
        }
        ListedConstraint.byOid(context.catalog()).values().stream()
                .filter(constraint -> !constraint.comment().isEmpty())
                .forEach(constraint ->
                        out.row(constraint.oid(), ConstraintCatalogs.PG_CONSTRAINT, 0, constraint.comment()));
    }

    private static int catalogOf(Definition object) {
        return object instanceof Schema
                ? ClusterCatalogs.PG_NAMESPACE
                : object instanceof EnumType ? TypeCatalogs.PG_TYPE : RelationCatalogs.PG_CLASS;
    }

    private static @Nullable String ofObject(Arguments a) {
        IntPredicate asked = catalog ->
                a.text(1).isEmpty() || a.context().views().oidOf(a.text(1)).equals(Optional.of(catalog));
        Definition object = CatalogFunctions.find(a);
        if (object != null && asked.test(catalogOf(object))) {
            return orNull(object.title().comment());
        }
        ListedConstraint constraint =
                ListedConstraint.byOid(a.context().catalog()).get(a.integer(0));
        return constraint != null && asked.test(ConstraintCatalogs.PG_CONSTRAINT) ? orNull(constraint.comment()) : null;
    }

    private static @Nullable String orNull(String comment) {
        return comment.isEmpty() ? null : comment;
    }
}
