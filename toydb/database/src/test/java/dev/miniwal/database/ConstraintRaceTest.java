package dev.miniwal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.SqlException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Writers on real threads fight over a few rows, in every isolation level, while indexes come and go. */
class ConstraintRaceTest extends WithDatabase {
    private static final int TRANSACTIONS = 500 * Integer.getInteger("miniwal.effort", 1);
    private static final Pattern ANY_KEY = Pattern.compile("#");
    private static final List<String> LEVELS = List.of("read committed", "repeatable read", "serializable");
    private static final List<String> WORK = List.of(
            "insert into parent values (#, #) on conflict do nothing",
            "insert into parent values (#, #) on conflict (code) do update set code = #",
            "update parent set id = # where code = #",
            "update parent set code = # where id = #",
            "delete from parent where code = #",
            "insert into child select #, id, id from parent where id = # on conflict do nothing",
            "insert into child values (#, #, null)",
            "update child set owner = #, friend = # where id = #",
            "delete from child where owner = #",
            "savepoint s; delete from child where id = #; update parent set code = null where id = #; rollback to s");

    @Test
    void everyIndexAndConstraintStaysRight() {
        run("""
                create table parent (id int primary key, code int unique);
                create table child (id int primary key, owner int references parent on delete cascade on update cascade,
                    friend int references parent on delete set null)""");
        IntStream.range(0, 4)
                .mapToObj(seed -> CompletableFuture.runAsync(() -> work(seed), job -> new Thread(job).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(rows("select * from miniwal_check()")).isEmpty();
    }

    private void work(int seed) {
        Random random = new Random(seed);
        try (Connection mine = database.connect()) {
            for (int i = 0; i < TRANSACTIONS; i++) {
                try {
                    mine.execute("begin isolation level " + LEVELS.get(Math.max(0, random.nextInt(5) - 2)));
                    for (int steps = random.nextInt(3); steps >= 0; steps--) {
                        String sql = WORK.get(random.nextInt(WORK.size()));
                        mine.execute(ANY_KEY.matcher(sql).replaceAll(key -> Integer.toString(random.nextInt(6))));
                    }
                    mine.execute(random.nextInt(8) == 0 ? "rollback" : "commit");
                    if (seed == 0 && i % 10 == 0) {
                        mine.execute(
                                i % 20 == 0
                                        ? "create index if not exists i on child (owner)"
                                        : "drop index if exists i");
                    }
                    assertThat(mine.query(
                                    "select from child where owner not in (select id from parent union select -1)"))
                            .isEmpty();
                } catch (SqlException e) {
                    assertThat(e.sqlState()).as(e.getMessage()).isIn("23503", "23505", "40001", "40P01");
                    mine.execute("rollback");
                }
            }
        }
    }
}
