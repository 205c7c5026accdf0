package dev.miniwal.database.internal.planner;

import dev.miniwal.database.internal.operator.Materialize;
import org.jspecify.annotations.Nullable;

/** A {@code WITH} query. If it is used once and does nothing but read, it is planned in place like a subquery. */
public final class CommonQuery {
    private final String name;
    private final QueryBlock block;
    private final boolean materialized;
    private int uses;

    @Nullable
    Materialize plan;

    public CommonQuery(String name, QueryBlock block, boolean materialized) {
        this.name = name;
        this.block = block;
        this.materialized = materialized;
    }

    public String name() {
        return name;
    }

    public QueryBlock block() {
        return block;
    }

    /** Returns whether it is the first use. */
    public boolean use() {
        return ++uses == 1;
    }

    boolean isInlined() {
        return uses == 1 && !materialized && !block.isVolatile();
    }
}
