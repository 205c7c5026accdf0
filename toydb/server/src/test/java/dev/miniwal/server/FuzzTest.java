package dev.miniwal.server;

import static dev.miniwal.server.WireClient.CLOSED;
import static dev.miniwal.server.WireClient.VERSION_3_0;
import static dev.miniwal.server.WireClient.bind;
import static dev.miniwal.server.WireClient.copyData;
import static dev.miniwal.server.WireClient.execute;
import static dev.miniwal.server.WireClient.fields;
import static dev.miniwal.server.WireClient.message;
import static dev.miniwal.server.WireClient.packet;
import static dev.miniwal.server.WireClient.parse;
import static dev.miniwal.server.WireClient.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Good conversations, damaged by a seed. The server must answer each in well-formed messages, and never blame itself. */
class FuzzTest extends WithServer {
    private static final int ROUNDS = 500 * Integer.getInteger("miniwal.effort", 1);
    private static final short ONE = 1;

    private static final List<String> SQL = List.of(
            "select id , count ( * ) , max ( name ) from t where id between 1 and 5 group by 1 order by 2 desc limit 3",
            "insert into t ( id , name ) values ( 1 , 'a' ) , ( - 2 , null ) returning *",
            "update t set name = case when id > 1 then name || E'\\n' else 'b' end where id in ( 1 , 2 )",
            "delete from t where not name like 'a%' or name is null",
            "create table if not exists u ( a bigint primary key , b varchar ( 3 ) not null default 'x' )",
            "select cast ( 1.5e3 as numeric ( 9 , 2 ) ) / 7 , '2026-01-01' :: timestamp , $1 , $$x$$ /* c */ as \"Q\"",
            "begin read only ; set local work_mem to '1MB' ; show work_mem ; commit",
            "copy ( select pg_current_wal_lsn ( ) - '0/1' ) to stdout with ( delimiter ',' )");
    private static final List<String> WORDS =
            SQL.stream().flatMap(sql -> Stream.of(sql.split(" "))).distinct().toList();
    private static final List<Integer> OIDS =
            List.of(16, 17, 20, 21, 23, 25, 700, 701, 1042, 1114, 1184, 1700, 2278, 2950, 3220);

    private final Random random = new Random(1);
    private final Set<String> outcomes = new HashSet<>();

    @BeforeEach
    void createTable() {
        client().query("create table t (id int, name text)");
    }

    @Test
    void damagedMessages() {
        for (int round = 0; round < ROUNDS; round++) {
            byte[] login = packet(VERSION_3_0, "user", "ada", "options", "-c work_mem=1MB", "");
            byte[] talk = fields(Stream.generate(this::exchange).limit(3).toArray());
            byte[] sent = random.nextInt(8) == 0 ? fields(damage(login), talk) : fields(login, damage(talk));
            try (WireClient client = new WireClient(server.port())) {
                client.send(sent).finish();
                for (String reply = client.reply(); !reply.equals(CLOSED); reply = client.reply()) {
                    check(reply, HexFormat.of().formatHex(sent));
                }
            }
        }
        assertThat(outcomes).contains("FATAL 08P01", "FATAL 54000", "ERROR 22021", "ERROR 22P03", "ERROR 42601");
        assertThat(client().query("select 1")).endsWith("SELECT 1 | ready I");
    }

    @Test
    void binaryValuesOfAnyContent() {
        WireClient client = client();
        for (int round = 0; round < ROUNDS; round++) {
            byte[] sent = binaryValue();
            check(client.send(sent).replies(), HexFormat.of().formatHex(sent));
        }
        assertThat(outcomes).contains("ERROR 22P03", "ERROR 22008").noneMatch(outcome -> outcome.startsWith("FATAL"));
    }

    @Test
    void damagedSql() {
        WireClient client = client();
        for (int round = 0; round < 4 * ROUNDS; round++) {
            List<String> words = new ArrayList<>(List.of(anyOf(SQL).split(" ")));
            for (int changes = random.nextInt(4); changes > 0; changes--) {
                int at = random.nextInt(words.size());
                switch (random.nextInt(4)) {
                    case 0 -> words.remove(at);
                    case 1 -> words.add(at, anyOf(WORDS));
                    case 2 -> words.set(at, anyOf(WORDS));
                    default -> words.set(at, Character.toString(random.nextInt(1, 256)));
                }
            }
            String sql = String.join(" ", words);
            check(client.query(sql), sql);
            client.query("rollback");
        }
        assertThat(outcomes).contains("ERROR 42601", "ERROR 42703").noneMatch(outcome -> outcome.startsWith("FATAL"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "- ", "not ", "1 + ", "abs(", "case when ", "/*", "1::int + ", "true or "})
    void sqlOfAnyDepth(String opening) {
        String sql = "select " + opening.repeat(50_000) + "1";
        assertThat(client().query(sql)).doesNotContain("XX000").endsWith("ready I");
    }

    private void check(String replies, String input) {
        assertThat(replies).as(input).doesNotContain("XX000");
        Pattern.compile("(ERROR|FATAL) \\w+").matcher(replies).results().forEach(found -> outcomes.add(found.group()));
    }

    private byte[] exchange() {
        return switch (random.nextInt(5)) {
            case 0 -> message('Q', anyOf(SQL));
            case 1 -> fields(run(anyOf(SQL)), message('S'));
            case 2 -> fields(message('Q', "copy t from stdin"), copyData("1\ta\n"), message('c'));
            case 3 -> binaryValue();
            default ->
                fields(
                        parse("s", "select * from t where id > $1"),
                        bind("p", "s", "0"),
                        message('D', 'P', "p"),
                        execute("p", 1),
                        message('C', 'S', "s"),
                        message('S'));
        };
    }

    private byte[] binaryValue() {
        byte[] value = new byte[anyOf(List.of(0, 1, 2, 4, 8, 10, 16))];
        for (int i = 0; i < value.length; i++) {
            value[i] = (byte) (random.nextBoolean() ? random.nextInt(2) : random.nextInt());
        }
        return fields(
                parse("", "select $1", anyOf(OIDS)),
                message('B', "", "", ONE, ONE, ONE, value.length, value, ONE, (short) random.nextInt(2)),
                execute("", 0),
                message('S'));
    }

    private byte[] damage(byte[] good) {
        byte[] bytes = random.nextInt(5) == 0 ? Arrays.copyOf(good, random.nextInt(1, good.length)) : good;
        for (int changes = random.nextInt(4); changes > 0; changes--) {
            bytes[random.nextInt(bytes.length)] = (byte) (int) anyOf(List.of(0, 1, 0x7F, 0xFF, random.nextInt()));
        }
        return bytes;
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
