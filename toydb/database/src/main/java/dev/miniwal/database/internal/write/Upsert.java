package dev.miniwal.database.internal.write;

import static dev.miniwal.database.internal.SqlState.CARDINALITY_VIOLATION;
import static dev.miniwal.database.internal.SqlState.INVALID_COLUMN_REFERENCE;
import static dev.miniwal.database.internal.SqlState.SERIALIZATION_FAILURE;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_OBJECT;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.bind.Binder;
import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.bind.Scope;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Junction;
import dev.miniwal.database.internal.planner.Source.TableSource;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.OnConflict;
import dev.miniwal.database.internal.table.TypedIndex;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.storage.spi.Savepoint;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.storage.spi.StoredRow;
import dev.miniwal.storage.spi.lock.RowLock;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * {@code ON CONFLICT}. It looks for a row in the way, and inserts if there is none. Another writer may get in between, so
 * the insert is made under a savepoint of its own, to be taken back for another try.
 */
final class Upsert {
    private final TypedTable table;
    private final int first;
    private final int firstExcluded;
    private final List<TypedIndex> arbiters;
    private final Map<Integer, Scalar> assignments;
    private final Scalar where;

    Upsert(OnConflict clause, TableSource target, Scope scope, Targets targets, Binding binding) {
        table = target.table();
        first = target.first();
        Binder keys = new Binder(binding, scope, "an index");
        Set<Scalar> named = Set.copyOf(clause.keys().stream().map(keys::bind).toList());
        List<Scalar> promised = Junction.termsOf(keys.condition(clause.indexCondition()));
        firstExcluded = binding.addSlots(table.definition(), "excluded");
        Scope both = scope.plus(scope.over(binding.range(table.definition(), "excluded", firstExcluded)));
        assignments = clause.assignments().isEmpty() ? Map.of() : targets.assign(clause.assignments(), both);
        where = new Binder(binding, both, "WHERE").condition(clause.where());
        Name constraint = clause.constraint();
        Predicate<TypedIndex> isMeant = index -> constraint != null
                ? index.definition().constraint() != null
                        && index.definition().name().equals(constraint.text())
                : named.isEmpty()
                        || (named.equals(Set.copyOf(index.keys()))
                                && promised.containsAll(Junction.termsOf(index.condition())));
        arbiters = target.indexes().stream()
                .filter(index -> index.definition().isUnique() && isMeant.test(index))
                .map(index -> table.index(index.definition().oid()))
                .toList();
        if (arbiters.isEmpty() && constraint != null) {
            throw (table.definition().constraint(constraint.text()).isPresent() ? WRONG_OBJECT_TYPE : UNDEFINED_OBJECT)
                    .error(
                            "table " + quote(table.definition().name()) + " has no unique constraint "
                                    + quote(constraint.text()),
                            constraint.position());
        } else if (arbiters.isEmpty() && !named.isEmpty()) {
            throw INVALID_COLUMN_REFERENCE.error(
                    "there is no unique or exclusion constraint matching the ON CONFLICT specification");
        }
    }

    /** Returns the row as written, or null if nothing was. */
    Object @Nullable [] write(Object[] proposed, TableWriter writer, ForeignKeys keys, Object[] row, Execution run) {
        writer.check(proposed);
        while (true) {
            run.context().checkCancelled();
            StoredRow existing = inTheWay(proposed, run);
            if (existing == null) {
                if (tryInsert(proposed, writer, run)) {
                    keys.changed(table, null, proposed);
                    return proposed;
                }
            } else if (existing.isNewerThanTransaction()) {
                throw SERIALIZATION_FAILURE.error("could not serialize access due to concurrent update");
            } else if (assignments.isEmpty()) {
                return null;
            } else if (existing.wasWrittenBy(run.snapshot())) {
                throw CARDINALITY_VIOLATION.error("ON CONFLICT DO UPDATE command cannot affect row a second time");
            } else if (existing.equals(writer.lock(existing, RowLock.NO_KEY_UPDATE))) {
                return update(existing, proposed, writer, keys, row, run);
            }
        }
    }

    private @Nullable StoredRow inTheWay(Object[] proposed, Execution run) {
        for (TypedIndex index : arbiters) {
            byte[] key = index.uniqueKey(proposed, run);
            StoredRow found = key == null ? null : table.stored(index).occupant(key);
            if (found != null && index.definition().isPrimary()) {
                return found;
            }
            // The row may have changed since its entry was read. If so, the insert finds out what holds now.
            StoredRow owner = found == null ? null : table.stored().occupant(found.value());
            if (owner != null && Arrays.equals(key, index.uniqueKey(table.decode(owner), run))) {
                return owner;
            } else if (found != null && found.isSameVersion(table.stored(index).occupant(found.key()))) {
                throw table.damaged(index, "has an entry for a row that is gone");
            }
        }
        return null;
    }

    private boolean tryInsert(Object[] proposed, TableWriter writer, Execution run) {
        StorageSession storage = run.context().storage();
        Savepoint before = storage.savepoint();
        TypedIndex taken = writer.tryInsert(proposed);
        if (taken != null
                && arbiters.stream()
                        .noneMatch(index ->
                                index.definition().oid() == taken.definition().oid())) {
            throw Violations.duplicate(table, taken, proposed, run);
        } else if (taken != null) {
            storage.rollBackTo(before);
        }
        storage.release(before);
        return taken == null;
    }

    private Object @Nullable [] update(
            StoredRow locked, Object[] proposed, TableWriter writer, ForeignKeys keys, Object[] row, Execution run) {
        Object[] old = table.decode(locked);
        System.arraycopy(old, 0, row, first, old.length);
        System.arraycopy(proposed, 0, row, firstExcluded, proposed.length);
        if (!where.holds(row, run)) {
            return null;
        }
        Object[] changed = Targets.assigned(assignments, old, row, run);
        writer.lock(locked, writer.lockFor(old, changed));
        writer.update(locked, old, changed);
        keys.changed(table, old, changed);
        return changed;
    }
}
