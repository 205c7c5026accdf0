package dev.miniwal.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.Environment;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest extends WithDatabase {
    @Test
    void tablesTheirRulesAndTheirSerialsSurviveACrash() {
        run("create table t (id bigserial, name varchar(5) not null default 'é' || 1); insert into t default values");
        run("alter table t add constraint the_key primary key (id); insert into t (name) values ('two')");
        run("begin; insert into t (name) values ('lost'); create table u (a int); select pg_switch_wal()");
        database.abandon();
        open();

        assertThat(connection.tables()).containsExactly("t");
        assertThat(rows("select * from t")).isEqualTo("1|é1\n2|two");
        assertThat(rows("insert into t default values returning id > 2, name")).isEqualTo("t|é1");
        assertThat(fails("23505", "insert into t values (1)")).hasMessageContaining("the_key");
        fails("22001", "insert into t (name) values ('too long')");
    }

    @Test
    void aValueMayBeLargerThanAPage() {
        run("create table t (id int primary key, v text); insert into t values (1, repeat('ab', 1000000))");
        run("update t set v = v || 'c'");
        assertThat(rows("select v = repeat('ab', 1000000) || 'c' from t")).isEqualTo("t");
    }

    @Test
    void aSerialThatRunsOutSaysSo() {
        run("create table t (id smallserial, n int); insert into t (n) select generate_series(1, 32767)");
        fails("2200H", "insert into t default values");
    }

    /** The first condition fails on any row that is read beyond those that the key pins down. */
    @Test
    void thePrimaryKeyNarrowsWhatIsRead() {
        run("create table t (a varchar(3), b smallint, bad int, primary key (a, b))");
        run("insert into t select g / 10, g % 10, (g not in (23, 24, 53, 54))::int from generate_series(0, 99) g");
        String count = "select count(*) from t where 1 / (1 - bad) = 1 and ";

        assertThat(rows(count + "a = '2' and b = $1", 3L)).isEqualTo("1");
        assertThat(rows(count + "b between 3 and 4 and a in ('5', '2', '5', null)"))
                .isEqualTo("4");
        assertThat(rows(count + "'2' = a and 2 < b and b < 5 and b < 100000")).isEqualTo("2");
        assertThat(rows(count + "a > '9'")).isEqualTo("0");
        fails("22012", count + "b = 3");
    }

    @Test
    void readingInKeyOrderNeedsNoMemory() {
        run("set work_mem = '64kB'; create table t (a int primary key); insert into t select generate_series(1, 5000)");

        assertThat(run("select * from t order by a")).isEqualTo(5000);
        fails("53200", "select * from t order by a desc");
    }

    @Test
    void aListenerHearsTheLog(@TempDir Path elsewhere) {
        Set<String> heard = ConcurrentHashMap.newKeySet();
        WalListener listener = (WalListener) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {WalListener.class},
                (proxy, method, arguments) -> heard.add(method.getName()));
        Database.Builder builder =
                Database.builder(elsewhere).segmentMegabytes(1).listener(listener);
        Database second = builder.open();
        second.connect()
                .execute(
                        "select pg_logical_emit_message(true, 'a', 'b'), pg_switch_wal(); checkpoint; create table t (a int)");
        second.abandon();
        builder.open().close();

        assertThat(heard).contains("inserted", "flushed", "switched", "checkpointed", "recycled", "redone");
        assertThat(connection.tables()).isEmpty();
    }

    @Test
    void closingEndsEveryThread() {
        database.close();
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        open();
        run("create table t (a int); insert into t values (1); checkpoint");
        assertThat(Thread.getAllStackTraces().keySet()).isNotEqualTo(before);

        database.close();

        assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before);
    }

    @Test
    void oneSeedDecidesTimeAndChanceOnASimulatedDisk() {
        assertThat(seededRun(7)).isEqualTo(seededRun(7)).isNotEqualTo(seededRun(8));
    }

    private static String seededRun(long seed) {
        Path directory = SimDisk.create(seed).root().resolve("data");
        try (Database seeded = Database.builder(directory)
                .segmentMegabytes(1)
                .environment(Environment.seeded(seed))
                .open()) {
            Connection session = seeded.connect();
            session.execute(
                    "create table t (id uuid primary key default gen_random_uuid(), at timestamptz default now())");
            session.execute("select pg_sleep(60); commit; insert into t default values");
            return session.query("select *, random(), pg_current_wal_lsn() from t")
                    .toString();
        }
    }

    @Test
    void aBadTimeZoneStopsTheStart(@TempDir Path elsewhere) {
        assertThatThrownBy(Database.builder(elsewhere).segmentMegabytes(1).set("timezone", "Mars")::open)
                .isInstanceOf(SettingException.class)
                .hasMessageContaining("Mars");
    }
}
