package dev.miniwal.database;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A bad plan is no wrong answer, so most of these are sized to outlast the statement's timeout under one. */
class PlannerTest extends WithDatabase {
    @BeforeEach
    void limitTime() {
        run("set statement_timeout = '30s'");
    }

    @Test
    void thePageThatFollowsAJoinIsTrue() throws IOException {
        String page = Files.readString(Path.of(System.getProperty("miniwal.root"), "docs/queries.md"));
        List<String> blocks = Pattern.compile("(?s)```\\w+\\R(.*?)\\R```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
        run(blocks.get(0));
        assertThat(rows("explain " + blocks.get(1))).isEqualToNormalizingNewlines(blocks.get(2));
        assertThat(rows(blocks.get(1))).isEqualToNormalizingNewlines(blocks.get(3));
    }

    @Test
    void sixtyTablesAreJoinedAlongTheirConditionsInAnyOrder() {
        List<Integer> tables = new ArrayList<>(IntStream.range(0, 60).boxed().toList());
        for (int table : tables) {
            run("create table t" + table + " (a int" + (table % 3 == 0 ? " primary key" : "") + ", b int)");
            run("insert into t" + table + " select g, (g + 1) % 10 from generate_series(0, 9) g");
        }
        for (int seed = 0; seed < 5; seed++) {
            Collections.shuffle(tables, new Random(seed));
            String from = tables.stream().map(table -> "t" + table).collect(joining(", "));
            Collections.shuffle(tables, new Random(-seed));
            String where = tables.stream()
                    .filter(table -> table > 0)
                    .map(table -> "t" + table + ".a = t" + (table - 1) + ".b")
                    .collect(joining(" and "));
            assertThat(rows("select count(*) from " + from + " where " + where)).isEqualTo("10");
        }
    }

    @Test
    void anIndexIsUsedOnlyWhereItHasAllTheRows() {
        run(
                "create table t (id int primary key, name text, open bool); create index named on t (lower(name)) where open");
        assertThat(rows("explain select * from t where lower(name) = 'a' and open"))
                .contains("using named");
        assertThat(rows("explain select * from t where lower(name) = 'a'")).contains("Seq Scan");
    }

    @Test
    void noWorkIsQuadratic() {
        run("create table t as select g as a, g + 1 as b from generate_series(1, 100000) g");
        String list = IntStream.range(0, 100_000).mapToObj(Integer::toString).collect(joining(","));
        for (String condition : List.of(
                "a in (" + list + ")",
                "a = any ('{" + list + "}')",
                "a in (select b from t)",
                "a not in (select -b + 3 from t)",
                "exists (select from t u where u.b = t.a)",
                "a = (select max(u.b) from t u where u.b = t.a)")) {
            assertThat(rows("select count(*) from t where " + condition)).isEqualTo("99999");
        }
        String needle = "repeat('a', 1000000) || 'b'";
        assertThat(rows("select position(" + needle + " in repeat('a', 2000000))"))
                .isEqualTo("0");
        assertThat(rows("select length(replace(repeat('a', 2000000), " + needle + ", ''))"))
                .isEqualTo("2000000");
    }

    @Test
    void longWorkCanBeStopped() {
        run("set statement_timeout = '50ms'");
        fails("57014", "select count(*) from generate_series(1, 100000) a, generate_series(1, 100000) b");
        fails("57014", "select repeat('a', 50) ~ '^(a|aa?)*\\1b'");
    }
}
