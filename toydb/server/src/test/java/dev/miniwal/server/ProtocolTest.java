package dev.miniwal.server;

import static dev.miniwal.server.WireClient.CLOSED;
import static dev.miniwal.server.WireClient.bind;
import static dev.miniwal.server.WireClient.copyData;
import static dev.miniwal.server.WireClient.execute;
import static dev.miniwal.server.WireClient.message;
import static dev.miniwal.server.WireClient.packet;
import static dev.miniwal.server.WireClient.parse;
import static dev.miniwal.server.WireClient.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Transcripts of the two query protocols and COPY. */
class ProtocolTest extends WithServer {
    private static final short ONE = 1;
    private static final short NONE = 0;

    private WireClient client;

    @BeforeEach
    void connect() {
        client = client();
        client.query("create table t (id int primary key, name text)");
    }

    private void assertIds(String rows) {
        assertThat(client.query("select id from t order by id"))
                .matches("columns id:23 \\| " + Pattern.quote(rows) + "SELECT.*");
    }

    @Test
    void aSimpleQueryAnswersEachStatement() {
        assertThat(client.query("insert into t values (1, 'é'), (2, null); select * from t order by id"))
                .isEqualTo("INSERT 0 2 | columns id:23 name:25 | row 1 é | row 2 NULL | SELECT 2 | ready I");
        assertThat(client.query(" ; -- nothing")).isEqualTo("empty | ready I");
        assertThat(client.query("select 'é' + from")).isEqualTo("ERROR 42601 at 14 | ready I");
        assertThat(client.query("commit")).isEqualTo("WARNING 25P01 | COMMIT | ready I");
    }

    @Test
    void theStatementsOfOneQueryAreOneTransaction() {
        assertThat(client.query("insert into t values (1); insert into t values (1); insert into t values (2)"))
                .isEqualTo("INSERT 0 1 | ERROR 23505 | ready I");
        assertThat(client.query("begin; insert into t values (3); commit; insert into t values (4); select 1 / 0"))
                .endsWith("ERROR 22012 | ready I");
        assertIds("row 3 | ");
    }

    @Test
    void readySaysWhereTheTransactionStands() {
        assertThat(client.query("begin")).isEqualTo("BEGIN | ready T");
        assertThat(client.sync(bind("", "missing"))).isEqualTo("ERROR 26000 | ready E");
        assertThat(client.query("select 1")).isEqualTo("ERROR 25P02 | ready E");
        assertThat(client.query("")).isEqualTo("empty | ready E");
        assertThat(client.query("commit")).isEqualTo("ROLLBACK | ready I");
    }

    @Test
    void aChangedSettingIsReported() {
        assertThat(client.query("begin; set application_name = 'a'"))
                .isEqualTo("BEGIN | SET | application_name=a | ready T");
        assertThat(client.query("rollback")).isEqualTo("ROLLBACK | application_name= | ready I");
    }

    @Test
    void parameterTypesAreDeclaredOrInferred() {
        assertThat(client.sync(
                        parse("s", "select name from t where id = $1 and name > $2", 20), message('D', 'S', "s")))
                .isEqualTo("parsed | parameters 20 25 | columns name:25 | ready I");
        assertThat(client.sync(
                        parse("", "insert into t values ($1, $2)"),
                        message('D', 'S', ""),
                        bind("", "", "7", null),
                        execute("", 1)))
                .isEqualTo("parsed | parameters 23 25 | no data | bound | INSERT 0 1 | ready I");
        assertThat(client.sync(bind("", "s", "1"))).isEqualTo("ERROR 08P01 | ready I");
    }

    @Test
    void aSmallBindCannotSwellIntoHugeNumbers() {
        short count = 80;
        List<Object> fields = new ArrayList<>(List.of("", "", ONE, ONE, count));
        IntStream.range(0, count)
                .forEach(i -> fields.addAll(List.of(10, ONE, Short.MAX_VALUE, NONE, (short) 16_383, ONE)));
        fields.add(NONE);
        String sum = IntStream.rangeClosed(1, count)
                .mapToObj(i -> "$" + i + "::numeric")
                .collect(Collectors.joining(", "));

        assertThat(client.sync(parse("", "select " + sum), message('B', fields.toArray())))
                .isEqualTo("parsed | ERROR 54000 | ready I");
    }

    @Test
    void valuesTravelInBinaryWhenAsked() {
        byte[] bindBinary = message('B', "", "", ONE, ONE, ONE, 4, 258, (short) 2, ONE, NONE);
        assertThat(client.sync(
                        parse("", "select $1::int4 + 1 as a, 5 as b"),
                        bindBinary,
                        message('D', 'P', ""),
                        execute("", 0)))
                .isEqualTo("parsed | bound | columns a:23:binary b:23 | row 0x00000103 5 | SELECT 1 | ready I");
        assertThat(client.sync(message('B', "", "", ONE, ONE, ONE, 8, 0, 1, NONE)))
                .isEqualTo("ERROR 22P03 | ready I");
    }

    @Test
    void aPipelineIsOneTransactionAndStopsAtItsFirstError() {
        assertThat(client.sync(
                        run("insert into t values (1)"),
                        run("insert into t values (1)"),
                        run("insert into t values (2)")))
                .isEqualTo("parsed | bound | INSERT 0 1 | parsed | bound | ERROR 23505 | ready I");
        client.send(
                run("insert into t values (3)"),
                message('S'),
                run("select nonsense"),
                message('Q', "select 1"),
                message('S'));
        assertThat(client.replies()).isEqualTo("parsed | bound | INSERT 0 1 | ready I");
        assertThat(client.replies()).isEqualTo("ERROR 42703 at 8 | ready I");
        assertIds("row 3 | ");
    }

    @Test
    void flushSendsRepliesWithoutEndingTheTransaction() {
        client.send(run("insert into t values (1)"), message('H'));
        assertThat(List.of(client.reply(), client.reply(), client.reply()))
                .containsExactly("parsed", "bound", "INSERT 0 1");
        assertThat(client().query("select * from t")).contains("SELECT 0");
        assertThat(client.sync()).isEqualTo("ready I");
        assertThat(client().query("select * from t")).contains("SELECT 1");
    }

    @Test
    void aPortalGivesItsRowsInPortionsUntilItsTransactionEnds() {
        client.query("begin");
        assertThat(client.sync(parse("", "select * from generate_series(1, 3)"), bind("p", ""), execute("p", 2)))
                .isEqualTo("parsed | bound | row 1 | row 2 | suspended | ready T");
        client.query("insert into t values (1)");
        assertThat(client.sync(execute("p", 2), execute("p", 2))).isEqualTo("row 3 | SELECT 1 | SELECT 0 | ready T");
        assertThat(client.sync(run("commit"), execute("p", 2)))
                .isEqualTo("parsed | bound | COMMIT | ERROR 34000 | ready I");
    }

    @Test
    void aCommandRunsOnlyOnceForEachBind() {
        assertThat(client.sync(run("insert into t values (1)"), execute("", 0)))
                .isEqualTo("parsed | bound | INSERT 0 1 | ERROR 55000 | ready I");
        assertThat(client.sync(run(""))).isEqualTo("parsed | bound | empty | ready I");
    }

    @Test
    void aNameIsTakenUntilItIsClosed() {
        assertThat(client.sync(parse("s", "select 1"), parse("s", "select 2")))
                .isEqualTo("parsed | ERROR 42P05 | ready I");
        assertThat(client.sync(bind("p", "s"), bind("p", "s"))).isEqualTo("bound | ERROR 42P03 | ready I");
        assertThat(client.sync(message('C', 'S', "s"), message('C', 'P', "none"), parse("s", "select 2")))
                .isEqualTo("dropped | dropped | parsed | ready I");
    }

    @Test
    void copyCarriesRowsInPiecesOfAnySize() {
        assertThat(client.query("copy t from stdin")).isEqualTo("copy in 2");
        assertThat(client.send(copyData("1\tone\n2"), copyData(""), copyData("\t\\N\n"), message('c'))
                        .replies())
                .isEqualTo("COPY 2 | ready I");
        assertThat(client.sync(run("copy t from stdin"))).isEqualTo("parsed | bound | copy in 2");
        assertThat(client.sync(copyData("3\tthree\n"), message('c'))).isEqualTo("COPY 1 | ready I");
        assertThat(client.query("copy (select * from t order by id) to stdout"))
                .isEqualTo("copy out 2 | data 1\tone | data 2\t\\N | data 3\tthree | copy done | COPY 3 | ready I");
    }

    @Test
    void aFailedCopyLeavesNothingAndTheRestOfItsDataIsDropped() {
        client.query("copy t from stdin");
        assertThat(client.send(copyData("1\tone\n"), message('f', "changed my mind"))
                        .replies())
                .isEqualTo("ERROR 57014 | ready I");
        client.query("copy t from stdin");
        assertThat(client.send(copyData("2\ttwo\nthree\t3\n"), copyData("4\tfour\n"), message('c'))
                        .replies())
                .isEqualTo("ERROR 22P02 | ready I");
        assertIds("");
    }

    @Test
    void aCopyThatCannotStartAsksForNoData() {
        client.sync(parse("s", "copy t from stdin"));
        client.query("begin read only");
        assertThat(client.sync(bind("", "s"), execute("", 0))).isEqualTo("bound | ERROR 25006 | ready E");
        assertThat(client.sync(bind("", "s"), execute("", 0))).isEqualTo("bound | ERROR 25P02 | ready E");
        client.query("rollback; drop table t");
        assertThat(client.sync(bind("", "s"), execute("", 0))).isEqualTo("bound | ERROR 42P01 at 6 | ready I");
    }

    @Test
    void aCarriageReturnInCopyDataMustBeEscapedOrEndItsLine() {
        client.query("copy t from stdin");
        assertThat(client.send(copyData("1\ta\rb\n"), message('c')).replies()).isEqualTo("ERROR 22P04 | ready I");
        client.query("copy t from stdin");
        assertThat(client.send(copyData("1\ta\\rb\r\n"), message('c')).replies())
                .isEqualTo("COPY 1 | ready I");
        assertThat(client.query("select name from t")).contains("| row a\rb |");
    }

    @Test
    void textThatIsNotUtf8IsAnOrdinaryError() {
        assertThat(client.send(message('Q', "select '".getBytes(UTF_8), (char) 0xE9, "'"))
                        .replies())
                .isEqualTo("ERROR 22021 | ready I");
        assertThat(client.query("select '\uFFFD' as a")).contains("row \uFFFD");
    }

    @Test
    void aCancelRequestNeedsTheSecret() {
        startSleeping(client);
        assertThat(cancel(client.secret)).isEqualTo(CLOSED);
        assertThat(client.replies()).isEqualTo("ERROR 57014 | ready I");

        client.send(message('Q', "select pg_sleep(0.3)"));
        assertThat(cancel(client.secret + 1)).isEqualTo(CLOSED);
        assertThat(client.replies()).endsWith("SELECT 1 | ready I");
    }

    @Test
    void aCancelRequestBetweenStatementsDoesNothing() {
        client.query("begin");
        client.sync(parse("", "select * from generate_series(1, 2)"), bind("p", ""), execute("p", 1));
        cancel(client.secret);
        assertThat(client.sync(execute("p", 0))).isEqualTo("row 2 | SELECT 1 | ready T");
    }

    private String cancel(int secret) {
        return stranger().send(packet(80877102, client.id, secret)).replies();
    }
}
