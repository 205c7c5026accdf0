package dev.miniwal.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CopyTest extends WithDatabase {
    @BeforeEach
    void createTable() {
        run("create table t (id serial primary key, name text, n numeric(3,1) default 7)");
    }

    @Test
    void whatIsCopiedOutCopiesBackIn() {
        run("insert into t (name, n) values ($1, 1), (null, null), ('', 2), ('\\N', 3), ('\\.', 4)", "é\t\r\n\\|");
        String before = rows("select *, name is null from t");
        String data = copyOut("copy t to stdout");
        assertThat(data).startsWith("1\té\\t\\r\\n\\\\|\t1.0\n2\t\\N\t\\N\n");

        run("truncate t");
        assertThat(copyIn("copy t from stdin", data)).isEqualTo(5);
        assertThat(rows("select *, name is null from t")).isEqualTo(before);
    }

    @Test
    void readsOptionsEscapesAndAnyLineEnding() {
        copyIn("copy t (name) from stdin with (delimiter '|', null 'none')", "\\303\\xa9\\|\r\nnone\nlast");

        assertThat(copyOut("copy (select id, name, n from t) to stdout"))
                .isEqualTo("1\té|\t7.0\n2\t\\N\t7.0\n3\tlast\t7.0\n");
    }

    @Test
    void aBadLineIsNamedAndNothingIsKept() {
        assertThat(fails("22P02", () -> copyIn("copy t from stdin", "1\ta\t1\nx\tb\t1\n"))
                        .detail())
                .hasValue("At line 2 of the COPY data.");
        fails("22P04", () -> copyIn("copy t from stdin", "1\ta\n"));
        fails("22021", () -> copyIn("copy t (name) from stdin", "\\xff\n"));
        fails("0A000", "copy t from stdin");
        fails(
                "57014",
                () -> connection.prepare("copy t from stdin").copyIn(new InputStream() {
                    @Override
                    public int read() throws IOException {
                        throw new IOException("the client gave up");
                    }
                }));

        assertThat(rows("select count(*) from t")).isEqualTo("0");
    }

    @Test
    void runsWhatPgbenchSends() {
        run("drop table if exists pgbench_accounts, pgbench_history");
        run("create table pgbench_history(tid int,bid int,aid    int,delta int,mtime timestamp,filler char(22))");
        run(
                "create table pgbench_accounts(aid    int not null,bid int,abalance int,filler char(84)) with (fillfactor=100)");
        run("begin; truncate table pgbench_accounts, pgbench_history");
        copyIn("copy pgbench_accounts from stdin with (freeze on)", "2\t1\t0\t\n1\t1\t0\t\n\\.\n");
        run(
                "insert into pgbench_accounts(aid,bid,abalance,filler) select aid, (aid - 1) / 100000 + 1, 0, '' from generate_series(3, 999) as aid");
        run("commit");
        run("vacuum analyze pgbench_accounts");
        run("alter table pgbench_accounts add primary key (aid)");

        run("BEGIN;");
        run("UPDATE pgbench_accounts SET abalance = abalance + -42 WHERE aid = 2;");
        connection
                .prepare("UPDATE pgbench_accounts SET abalance = abalance + $1 WHERE aid = $2;")
                .execute("50", "2");
        connection
                .prepare(
                        "INSERT INTO pgbench_history (tid, bid, aid, delta, mtime) VALUES ($1, $2, $3, $4, CURRENT_TIMESTAMP);")
                .execute("1", "1", "2", "8");
        run("END;");

        assertThat(rows("select count(*), sum(abalance), max(octet_length(filler)) from pgbench_accounts"))
                .isEqualTo("999|8|84");
        assertThat(rows("select delta, mtime <= now() from pgbench_history")).isEqualTo("8|t");
    }

    private long copyIn(String sql, String data) {
        return connection.prepare(sql).copyIn(new ByteArrayInputStream(data.getBytes(UTF_8)));
    }

    private String copyOut(String sql) {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        connection.prepare(sql).copyOut(data);
        return data.toString(UTF_8);
    }
}
