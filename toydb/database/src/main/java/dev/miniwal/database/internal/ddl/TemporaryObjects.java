package dev.miniwal.database.internal.ddl;

import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.Title;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * One session's temporary schema. What is in it is logged like anything else, and is dropped when the session ends, or
 * after a crash when the database next opens.
 */
final class TemporaryObjects {
    private final Map<Integer, String> onCommit = new LinkedHashMap<>();
    private final Set<Integer> schemas = new HashSet<>();

    boolean wasUsed() {
        return !schemas.isEmpty();
    }

    Schema schema(Definer definer) {
        String name = definer.path.temporaryName();
        Schema schema = definer.catalog.schema(name);
        if (schema != null && schemas.contains(schema.oid())) {
            return schema;
        } else if (schema != null) {
            // A standby that was promoted has what the old primary's sessions left.
            new Drops(definer, true).drop(schema.oid());
        }
        Schema made = new Schema(new Title(definer.writer.newOid(), 0, name));
        definer.writer.put(made);
        schemas.add(made.oid());
        return made;
    }

    void onCommit(int table, String action) {
        if (!action.equals("preserve")) {
            onCommit.put(table, action);
        }
    }

    boolean hasCommitActions() {
        return !onCommit.isEmpty();
    }

    void beforeCommit(Definer definer) {
        onCommit.keySet().removeIf(table -> definer.catalog.find(table) == null);
        onCommit.forEach((oid, action) -> {
            if (action.equals("drop")) {
                new Drops(definer, true).drop(oid);
            } else if (definer.exclusive(oid) instanceof Table table) {
                definer.writer.replaceFiles(table, false);
            }
        });
    }
}
