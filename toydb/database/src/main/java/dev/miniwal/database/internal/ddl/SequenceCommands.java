package dev.miniwal.database.internal.ddl;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.Sequence;
import dev.miniwal.database.internal.catalog.Sequences;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.Title;
import dev.miniwal.database.internal.syntax.Ddl.CreateSequence;
import dev.miniwal.database.internal.syntax.Ddl.SequenceOptions;
import dev.miniwal.database.internal.syntax.ObjectKind;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code CREATE SEQUENCE} and {@code ALTER SEQUENCE}. */
final class SequenceCommands {
    private final Definer definer;

    SequenceCommands(Definer definer) {
        this.definer = definer;
    }

    void create(CreateSequence create) {
        int schema = definer.home(create.name(), create.temporary()).oid();
        SequenceOptions options = create.options();
        if (definer.claim(schema, create.name().text(), ObjectKind.SEQUENCE, create.ifNotExists())) {
            Sequence.Steps steps = steps(typeOf(options, Type.BIGINT), null, options);
            definer.writer.put(owned(
                    new Sequence(
                            new Title(
                                    definer.writer.newOid(),
                                    schema,
                                    create.name().text()),
                            steps,
                            0,
                            0,
                            false),
                    options));
        }
    }

    private Type typeOf(SequenceOptions options, Type otherwise) {
        return options.type() == null ? otherwise : definer.binding().lookup().type(options.type());
    }

    /** It gets a new file, so a rollback undoes a restart too. A serial moves out of its table's file for that. */
    void alter(Sequence old, SequenceOptions options, @Nullable Type type) {
        Sequence.Steps steps =
                steps(type != null ? type : typeOf(options, old.steps().type()), old.steps(), options);
        Sequences sequences = definer.context.sequences();
        Sequences.State state = options.numbers().containsKey("restart")
                ? new Sequences.State(options.numbers().get("restart").orElse(steps.start()), false)
                : sequences.state(old);
        if (state.value() < steps.min() || state.value() > steps.max()) {
            throw INVALID_PARAMETER_VALUE.error(
                    "RESTART value (" + state.value() + ") must be between MINVALUE and MAXVALUE");
        }
        Sequence changed = owned(new Sequence(old.title(), steps, old.table(), old.column(), false), options);
        if (old.inTable()) {
            definer.writer.remove(old);
            definer.writer.put(changed);
        } else {
            definer.writer.replaceFiles(changed, true);
        }
        sequences.set(changed, state);
    }

    private Sequence owned(Sequence sequence, SequenceOptions options) {
        List<Name> owner = options.ownedBy();
        if (owner == null) {
            return sequence;
        } else if (isIdentity(sequence, definer.catalog)) {
            throw unsupported("changing the owner of an identity's sequence");
        } else if (owner.isEmpty()) {
            return new Sequence(sequence.title(), sequence.steps(), 0, 0, false);
        }
        int last = owner.size() - 1;
        Table table = (Table) definer.require(
                new QualifiedName(
                        last > 1 ? owner.get(last - 2).text() : null,
                        owner.get(last - 1).text(),
                        0),
                ObjectKind.TABLE,
                LockMode.ACCESS_SHARE);
        if (table.title().schema() != sequence.title().schema()) {
            throw OBJECT_NOT_IN_PREREQUISITE_STATE.error("sequence must be in same schema as table it is linked to");
        }
        return new Sequence(sequence.title(), sequence.steps(), table.oid(), table.require(owner.get(last)), false);
    }

    static boolean isIdentity(Sequence sequence, Catalog catalog) {
        if (!(catalog.find(sequence.table()) instanceof Table table)
                || sequence.column() >= table.columns().size()) {
            return false;
        }
        Attribute column = table.columns().get(sequence.column());
        return column.identity() != Attribute.Identity.NONE
                && requireNonNull(column.defaultValue()).names(sequence.oid());
    }

    /** A bound that is not given stays, unless it was only that of the old type. */
    Sequence.Steps steps(Type type, Sequence.@Nullable Steps old, SequenceOptions options) {
        if (!type.base().isInteger()) {
            throw INVALID_PARAMETER_VALUE.error("sequence type must be smallint, integer, or bigint");
        }
        long highest = Sequence.Steps.highest(type);
        long oldHighest = old == null ? 0 : Sequence.Steps.highest(old.type());
        long increment = number(options, "increment", old == null ? 1 : old.increment(), 1);
        long usualMax = increment > 0 ? highest : -1;
        long usualMin = increment > 0 ? 1 : -highest - 1;
        long max = number(
                options, "maxvalue", old == null ? usualMax : old.max() == oldHighest ? highest : old.max(), usualMax);
        long min = number(
                options,
                "minvalue",
                old == null ? usualMin : old.min() == -oldHighest - 1 ? -highest - 1 : old.min(),
                usualMin);
        long start = number(options, "start", old != null ? old.start() : increment > 0 ? min : max, 0);
        long cache = number(options, "cache", old == null ? 1 : old.cache(), 1);
        String fault = increment == 0
                ? "INCREMENT must not be zero"
                : max > highest || min < -highest - 1
                        ? "MINVALUE and MAXVALUE must fit the sequence's type, " + type
                        : min >= max
                                ? "MINVALUE (" + min + ") must be less than MAXVALUE (" + max + ")"
                                : start < min || start > max
                                        ? "START value (" + start + ") must be between MINVALUE and MAXVALUE"
                                        : cache < 1 ? "CACHE must be greater than zero" : null;
        if (fault != null) {
            throw INVALID_PARAMETER_VALUE.error(fault);
        }
        return new Sequence.Steps(
                type,
                start,
                increment,
                min,
                max,
                cache,
                requireNonNullElse(options.cycle(), old != null && old.cycle()));
    }

    private static long number(SequenceOptions options, String name, long ifAbsent, long ifNone) {
        return options.numbers().getOrDefault(name, Optional.of(ifAbsent)).orElse(ifNone);
    }
}
