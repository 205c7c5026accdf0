package dev.miniwal.database.internal.planner;

import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Subplan;
import dev.miniwal.database.internal.operator.Operator;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** The lines of {@code EXPLAIN}: an operator to a line, above its inputs, and then the plans of the subqueries. */
public final class PlanText {
    private final List<String> lines = new ArrayList<>();
    private final List<Subplan> subplans = new ArrayList<>();
    private final Set<Operator> shown = Collections.newSetFromMap(new IdentityHashMap<>());
    private final RowSlots slots;
    private final Deparser sql;

    private PlanText(RowSlots slots, ZoneId zone) {
        this.slots = slots;
        this.sql = new Deparser(this::nameOf, this::nameOf, zone, false);
    }

    /** A statement that writes has a heading, which says what it does with the plan's rows. */
    public static List<String> of(String heading, Operator plan, RowSlots slots, ZoneId zone) {
        PlanText explanation = new PlanText(slots, zone);
        if (!heading.isEmpty()) {
            explanation.lines.add(heading);
        }
        explanation.add(plan, explanation.lines.size());
        for (int i = 0; i < explanation.subplans.size(); i++) {
            explanation.lines.add("SubPlan " + (i + 1));
            explanation.add(((LazySubplan) explanation.subplans.get(i)).plan(), 1);
        }
        return explanation.lines;
    }

    private void add(Operator operator, int depth) {
        lines.add((depth == 0 ? "" : "  ".repeat(2 * depth - 1) + "->  ") + operator.describe(sql));
        if (shown.add(operator)) {
            operator.inputs().forEach(input -> add(input, depth + 1));
        }
    }

    private String nameOf(int slot) {
        return slots.name(slot, sql);
    }

    private String nameOf(Subplan subplan) {
        if (!subplans.contains(subplan)) {
            subplans.add(subplan);
        }
        return "SubPlan " + (subplans.indexOf(subplan) + 1);
    }
}
