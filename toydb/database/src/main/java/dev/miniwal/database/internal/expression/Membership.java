package dev.miniwal.database.internal.expression;

import dev.miniwal.database.internal.expression.Scalar.Condition;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Lists;
import dev.miniwal.database.internal.type.Ordering;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code IN} or {@code = ANY}, over an array of the subject's own type.
 *
 * @param fixed whether the array is the same for every row, and so worth a hash table
 */
public record Membership(Scalar subject, Scalar array, boolean fixed) implements Condition {
    private static final int ENTRY_BYTES = 48;

    public Membership(Scalar subject, Scalar array) {
        this(subject, array, array.reads().isEmpty() && (array instanceof SubqueryScalar || !array.isVolatile()));
    }

    /** The values that are wholly known, and those that are NULL or have a field that is. */
    private record Hashed(List<?> all, Set<Object> known, List<@Nullable Object> doubtful) {}

    @Override
    public @Nullable Object evaluate(Object[] row, Execution run) {
        Object value = subject.evaluate(row, run);
        Hashed hashed = (Hashed) run.kept(this);
        if (hashed == null) {
            if (!(array.evaluate(row, run) instanceof List<?> candidates)) {
                return null;
            } else if (!fixed) {
                return search(value, candidates, run);
            }
            hashed = hash(candidates, run);
        }
        if (value == null || isDoubtful(value)) {
            return search(value, hashed.all, run);
        }
        return hashed.known.contains(Ordering.hashable(value, subject.type()))
                ? Boolean.TRUE
                : search(value, hashed.doubtful, run);
    }

    private Hashed hash(List<?> candidates, Execution run) {
        run.share().hold((long) ENTRY_BYTES * candidates.size(), "IN");
        Hashed hashed = new Hashed(candidates, new HashSet<>(), new ArrayList<>());
        for (Object candidate : candidates) {
            if (candidate == null || isDoubtful(candidate)) {
                hashed.doubtful.add(candidate);
            } else {
                hashed.known.add(Ordering.hashable(candidate, subject.type()));
            }
        }
        run.keep(this, hashed);
        return hashed;
    }

    private boolean isDoubtful(Object value) {
        return subject.base() == Base.RECORD && Lists.of(value).contains(null);
    }

    /** Among doubtful values, or for one, the first that may be equal settles it. */
    private @Nullable Boolean search(@Nullable Object value, List<?> candidates, Execution run) {
        boolean mayMatch = false;
        for (Object candidate : candidates) {
            run.context().checkCancelled();
            if (value == null || candidate == null || mayEqual(value, candidate)) {
                if (value != null && candidate != null && !isDoubtful(value) && !isDoubtful(candidate)) {
                    return true;
                } else if (fixed) {
                    return null;
                }
                mayMatch = true;
            }
        }
        return mayMatch ? null : false;
    }

    private boolean mayEqual(Object value, Object candidate) {
        if (subject.base() != Base.RECORD) {
            return Ordering.compare(value, candidate, subject.type()) == 0;
        }
        return IntStream.range(0, subject.type().members().size()).allMatch(i -> {
            Object left = Lists.of(value).get(i);
            Object right = Lists.of(candidate).get(i);
            return left == null || right == null || Ordering.compare(left, right, Lists.typeAt(subject.type(), i)) == 0;
        });
    }

    @Override
    public List<Scalar> operands() {
        return List.of(subject, array);
    }
}
