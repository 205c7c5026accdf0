package dev.miniwal.database.internal.plan;

import dev.miniwal.database.internal.expression.Binder;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scope;
import dev.miniwal.database.internal.expression.Typing;
import dev.miniwal.database.internal.function.Builtins;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.syntax.Statement;
import dev.miniwal.database.internal.syntax.Statement.AddPrimaryKey;
import dev.miniwal.database.internal.syntax.Statement.CopyIn;
import dev.miniwal.database.internal.syntax.Statement.CopyOut;
import dev.miniwal.database.internal.syntax.Statement.CreateTable;
import dev.miniwal.database.internal.syntax.Statement.Delete;
import dev.miniwal.database.internal.syntax.Statement.DropTable;
import dev.miniwal.database.internal.syntax.Statement.Insert;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.Select;
import dev.miniwal.database.internal.syntax.Statement.Source;
import dev.miniwal.database.internal.syntax.Statement.Truncate;
import dev.miniwal.database.internal.syntax.Statement.Update;
import dev.miniwal.database.internal.syntax.Statement.Vacuum;
import dev.miniwal.database.internal.table.Tables;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the plan of one statement, and remembers the tables that the plan relies on. */
public final class Planner {
    private final Tables tables;
    private final Context context;
    private final Typing typing;
    private final List<TypedTable> used = new ArrayList<>();

    public Planner(Tables tables, Context context, Typing typing) {
        this.tables = tables;
        this.context = context;
        this.typing = typing;
    }

    public Plan plan(Statement statement) {
        if (statement instanceof Select select) {
            SelectPlan plan = new SelectPlan(select, this);
            plan.outputs().settle(typing);
            return plan;
        } else if (statement instanceof Insert insert) {
            return new InsertPlan(insert, this);
        } else if (statement instanceof Update update) {
            return new ChangePlan(update.table(), update.assignments(), update.where(), update.returning(), this);
        } else if (statement instanceof Delete delete) {
            return new ChangePlan(delete.table(), List.of(), delete.where(), delete.returning(), this);
        } else if (statement instanceof CopyIn copy) {
            return new CopyPlan.In(copy, this);
        } else if (statement instanceof CopyOut copy) {
            return new CopyPlan.Out(copy, this);
        }
        TableCommands commands = new TableCommands(tables, context);
        if (statement instanceof CreateTable create) {
            return run -> commands.create(create);
        } else if (statement instanceof AddPrimaryKey alter) {
            return run -> commands.addPrimaryKey(alter);
        } else if (statement instanceof DropTable drop) {
            return run -> commands.drop(drop);
        } else if (statement instanceof Truncate truncate) {
            return run -> commands.truncate(truncate);
        }
        return run -> commands.vacuum((Vacuum) statement);
    }

    /** Opens the plan's tables in the current transaction, and says whether they are still as the plan knows them. */
    public boolean reopenTables() {
        for (TypedTable table : used) {
            if (!table.reopen()) {
                return false;
            }
        }
        return true;
    }

    public boolean uses(String table) {
        return used.stream().anyMatch(opened -> opened.definition().name().equals(table));
    }

    public Typing typing() {
        return typing;
    }

    TypedTable table(Name name) {
        TypedTable table = TableCommands.found(tables.open(name.text()), name);
        used.add(table);
        return table;
    }

    Input input(@Nullable Source source) {
        if (source == null) {
            return new NoInput();
        } else if (source.call() != null) {
            return FunctionInput.of(source, new Binder(typing, Scope.EMPTY, "FROM").call(source.call()));
        } else if (TableCommands.isView(source.name())) {
            Routine view = Builtins.VIEWS.overloads(source.name().text()).get(0);
            return FunctionInput.of(source, new Call(Type.of(view.resultType()), view, List.of()));
        }
        return TableInput.of(source, table(source.name()));
    }
}
