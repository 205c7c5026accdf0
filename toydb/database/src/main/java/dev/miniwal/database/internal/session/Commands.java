package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.NO_ACTIVE_SQL_TRANSACTION;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_OBJECT;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.bind.Binder;
import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.bind.Scope;
import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.ForeignKey;
import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.SearchPath;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.catalog.View;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.internal.plan.Plan;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.internal.plan.Plan.ResultColumn;
import dev.miniwal.database.internal.syntax.Ddl;
import dev.miniwal.database.internal.syntax.Parser;
import dev.miniwal.database.internal.syntax.Query;
import dev.miniwal.database.internal.syntax.Statement;
import dev.miniwal.database.internal.syntax.Statement.CopyIn;
import dev.miniwal.database.internal.syntax.Statement.CopyOut;
import dev.miniwal.database.internal.syntax.Statement.Deallocate;
import dev.miniwal.database.internal.syntax.Statement.EndBlock;
import dev.miniwal.database.internal.syntax.Statement.EndSavepoint;
import dev.miniwal.database.internal.syntax.Statement.Execute;
import dev.miniwal.database.internal.syntax.Statement.Explain;
import dev.miniwal.database.internal.syntax.Statement.LockTables;
import dev.miniwal.database.internal.syntax.Statement.Prepare;
import dev.miniwal.database.internal.syntax.Statement.QualifiedName;
import dev.miniwal.database.internal.syntax.Statement.Reach;
import dev.miniwal.database.internal.syntax.Statement.SetConstraints;
import dev.miniwal.database.internal.syntax.Statement.SetModes;
import dev.miniwal.database.internal.syntax.Statement.SetSavepoint;
import dev.miniwal.database.internal.syntax.Statement.SetSetting;
import dev.miniwal.database.internal.syntax.Statement.Show;
import dev.miniwal.database.internal.syntax.Statement.Simple;
import dev.miniwal.database.internal.syntax.Statement.Vacuum;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.internal.write.CopyPlan;
import dev.miniwal.database.internal.write.WithPlan;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the plan of a statement. Those about the session or the engine are carried out here. */
final class Commands {
    private final Backend backend;
    private final Binding binding;

    Commands(Backend backend, Binding binding) {
        this.backend = backend;
        this.binding = binding;
    }

    Plan plan(Statement statement) {
        if (statement instanceof Query || statement instanceof Statement.Write) {
            return WithPlan.of(statement, binding, backend.deferred);
        } else if (statement instanceof CopyIn copy) {
            return new CopyPlan.In(copy, binding, backend.deferred);
        } else if (statement instanceof CopyOut copy) {
            return new CopyPlan.Out(copy, binding);
        } else if (statement instanceof Ddl ddl) {
            return run -> backend.definitions.run(ddl, run);
        } else if (statement instanceof Vacuum vacuum) {
            return run -> backend.definitions.vacuum(vacuum, run);
        } else if (statement instanceof Execute execute) {
            return execute(execute);
        } else if (statement instanceof Explain explain) {
            return new ExplainPlan(explain, plan(explain.statement()), backend);
        }
        return statement instanceof Show show ? show(show.name()) : run -> Outcome.done(carryOut(statement, run));
    }

    /** Returns the command tag. */
    private String carryOut(Statement statement, Execution run) {
        TransactionBlock transactions = backend.transactions;
        if (statement instanceof EndBlock end) {
            return transactions.endBlock(end.commit(), end.chain()) ? "COMMIT" : "ROLLBACK";
        } else if (statement instanceof SetModes modes) {
            if (!modes.tag().equals("SET")) {
                transactions.beginBlock();
            }
            modes.settings().forEach((name, value) -> set(name, value, modes.reach()));
            return modes.tag();
        } else if (statement instanceof SetSetting set) {
            set(set.name(), set.value(), set.reach());
            return set.tag();
        } else if (statement instanceof SetSavepoint savepoint) {
            transactions.setSavepoint(savepoint.name());
            return "SAVEPOINT";
        } else if (statement instanceof EndSavepoint end) {
            transactions.endSavepoint(end.name(), end.rollBack());
            return end.rollBack() ? "ROLLBACK" : "RELEASE";
        } else if (statement instanceof LockTables lock) {
            lock(lock);
            return "LOCK TABLE";
        } else if (statement instanceof SetConstraints set) {
            backend.deferred.set(set.names().stream().flatMap(this::deferrable).toList(), set.deferred());
            backend.deferred.run(false, backend.tables, run);
            return "SET CONSTRAINTS";
        } else if (statement instanceof Prepare prepare) {
            Prepared prepared = new Prepared(
                    backend,
                    new Parser.Parsed(prepare.statement(), "", 0),
                    "",
                    prepare.parameterTypes().stream()
                            .map(binding.lookup()::type)
                            .toList());
            prepared.bind();
            backend.named.add(prepare.name(), prepared);
            return "PREPARE";
        } else if (statement instanceof Deallocate deallocate) {
            backend.named.remove(deallocate.name());
            return deallocate.name() == null ? "DEALLOCATE ALL" : "DEALLOCATE";
        }
        simple((Simple) statement, run);
        return statement == Simple.EMPTY ? "" : statement.toString().replace('_', ' ');
    }

    private void simple(Simple statement, Execution run) {
        boolean all = statement == Simple.DISCARD_ALL;
        if (statement == Simple.CHECKPOINT) {
            backend.engine().checkpoint();
        } else if (all) {
            backend.sessionSettings().resetAll(Reach.SESSION);
            backend.named.remove(null);
            backend.storage().unlockAllForSession();
        }
        if (all || statement == Simple.DISCARD_SEQUENCES) {
            backend.sequences().discard();
        }
        if ((all || statement == Simple.DISCARD_TEMP) && backend.definitions.hasTemporaries()) {
            backend.definitions.dropTemporaries(false, run);
        }
    }

    private void set(@Nullable String name, @Nullable String value, Reach reach) {
        if (reach == Reach.TRANSACTION && !backend.transactions.outlivesStatement()) {
            backend.notice(NO_ACTIVE_SQL_TRANSACTION.warning("this SET has no effect outside a transaction block"));
        }
        if (name == null) {
            backend.sessionSettings().resetAll(reach);
        } else {
            backend.set(name, value, reach);
        }
    }

    /** A view is locked with all that it reads. */
    private void lock(LockTables lock) {
        backend.transactions.requireBlock("LOCK TABLE");
        for (QualifiedName name : lock.tables()) {
            Definition found = backend.searchPath().lockRelation(name, lock.mode(), lock.waits());
            if (found == null) {
                throw SearchPath.noSuchRelation(name);
            } else if (!(found instanceof Table || found instanceof View)) {
                throw WRONG_OBJECT_TYPE.error("cannot lock " + found.describe());
            }
            Set<Integer> locked = new HashSet<>();
            for (Deque<Definition> views = new ArrayDeque<>(List.of(found)); !views.isEmpty(); ) {
                if (views.remove() instanceof View view) {
                    view.needs().stream()
                            .sorted()
                            .filter(locked::add)
                            .map(oid -> backend.catalog().lock(oid, lock.mode(), lock.waits()))
                            .filter(Objects::nonNull)
                            .forEach(views::add);
                }
            }
        }
    }

    private Stream<Integer> deferrable(QualifiedName name) {
        List<Schema> schemas = name.schema() == null
                ? backend.searchPath().schemas()
                : List.of(backend.searchPath().requireSchema(name.schema(), name.position()));
        List<Table> tables = backend.catalog().all(Table.class).stream()
                .filter(table -> schemas.contains(backend.catalog().schemaOf(table))
                        && (table.constraint(name.text()).isPresent()
                                || table.keyConstraint(name.text()).isPresent()))
                .toList();
        if (tables.isEmpty()) {
            throw UNDEFINED_OBJECT.error("constraint " + quote(name.text()) + " does not exist");
        }
        return tables.stream()
                .map(table -> table.constraint(name.text())
                        .filter(found -> found instanceof ForeignKey key && key.deferrable())
                        .orElseThrow(() ->
                                WRONG_OBJECT_TYPE.error("constraint " + quote(name.text()) + " is not deferrable"))
                        .title()
                        .oid());
    }

    private Plan execute(Execute execute) {
        Prepared.Bound target = backend.named.get(execute.name().text()).bind();
        List<Type> types = target.parameterTypes();
        if (types.size() != execute.arguments().size()) {
            throw SYNTAX_ERROR.error(
                    "prepared statement " + quote(execute.name().text()) + " takes " + types.size() + " parameters",
                    execute.name().position());
        }
        Binder binder = new Binder(binding, Scope.empty(), "EXECUTE");
        List<Scalar> arguments = IntStream.range(0, types.size())
                .mapToObj(i -> binding.typing()
                        .require(
                                binder.bind(execute.arguments().get(i)),
                                types.get(i),
                                "EXECUTE",
                                execute.arguments().get(i).position()))
                .toList();
        return new Plan() {
            @Override
            public List<ResultColumn> columns() {
                return target.plan().columns();
            }

            @Override
            public Outcome start(Execution run) {
                target.binding().typing().throwIfConstantFailed();
                run.setParameters(Scalar.evaluateAll(arguments, Scalar.NO_ROW, run));
                return target.plan().start(run);
            }
        };
    }

    private Plan show(String name) {
        if (name.equals("all")) {
            return new Shown(
                    "SHOW",
                    List.of("name", "setting", "description"),
                    () -> Rows.of(backend.settings().rows().stream().map(row -> new Object[] {
                        SqlSettings.displayName(row.name()), backend.settings().show(row.name()), row.description()
                    })));
        }
        String known = backend.settings().find(name).name();
        return new Shown(
                "SHOW",
                List.of(SqlSettings.displayName(known)),
                () -> Rows.single(backend.settings().show(known)));
    }

    /** Columns of text. */
    private record Shown(String tag, List<String> names, Supplier<Rows> rows) implements Plan {
        @Override
        public List<ResultColumn> columns() {
            return names.stream()
                    .map(name -> new ResultColumn(name, Type.TEXT, null))
                    .toList();
        }

        @Override
        public Outcome start(Execution run) {
            return new Outcome(tag, Outcome.UNCOUNTED, rows.get());
        }
    }
}
