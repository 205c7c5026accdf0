package dev.miniwal.database.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.sql.SqlType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class KeysTest {
    private static final byte[] EMPTY = {};

    @Test
    void bytesAreInTheOrderOfValues() {
        check(SqlType.BIGINT, random -> random.nextLong() >> random.nextInt(64));
        check(SqlType.TIMESTAMP, random -> random.nextLong() >> random.nextInt(64));
        check(SqlType.PG_LSN, random -> random.nextLong() >> random.nextInt(64));
        check(SqlType.NUMERIC, random -> BigDecimal.valueOf(random.nextInt(-120, 120), random.nextInt(-3, 4)));
        check(
                SqlType.DOUBLE,
                random -> random.nextBoolean()
                        ? Double.longBitsToDouble(random.nextLong())
                        : random.nextInt(-1, 2) * 0.0 / random.nextInt(2));
        check(SqlType.UUID, random -> new UUID(random.nextInt(-2, 2), random.nextInt(-2, 2)));
        check(SqlType.BOOLEAN, Random::nextBoolean);
        check(SqlType.TEXT, KeysTest::text);
        check(SqlType.CHAR, KeysTest::text);
        check(
                SqlType.BYTEA,
                random -> Arrays.copyOf(
                        new byte[] {(byte) random.nextInt(-1, 2), (byte) random.nextInt(-1, 2)}, random.nextInt(4)));
    }

    @Test
    void keysAreDescribedWithoutTheirTable() {
        byte[] key = Keys.append(EMPTY, 7L, SqlType.INTEGER);
        assertThat(Keys.describe(key)).isEqualTo("7");

        key = Keys.append(key, -300L, SqlType.BIGINT);
        key = Keys.append(key, "é", SqlType.TEXT);
        key = Keys.append(key, new BigDecimal("-120.50"), SqlType.NUMERIC);
        key = Keys.append(key, new byte[] {0, -1, 0}, SqlType.BYTEA);
        key = Keys.append(key, -0.5, SqlType.DOUBLE);
        key = Keys.append(key, 0L, SqlType.TIMESTAMP);
        key = Keys.append(key, true, SqlType.BOOLEAN);
        assertThat(Keys.describe(key))
                .isEqualTo("(7, -300, 'é', -120.5, \\x00ff00, -0.5, '2000-01-01 00:00:00', true)");
    }

    /** A second column follows, which must count only when the first ones are equal. */
    private static void check(SqlType type, Function<Random, Object> values) {
        Random random = new Random(type.oid());
        for (int i = 0; i < 3000; i++) {
            Object left = values.apply(random);
            Object right = values.apply(random);
            int order = Integer.signum(Ordering.compare(left, right, type));
            byte[] leftKey = Keys.after(Keys.append(EMPTY, left, type));
            byte[] rightKey = Keys.append(Keys.append(EMPTY, right, type), 0L, SqlType.INTEGER);
            assertThat(Integer.signum(Arrays.compareUnsigned(leftKey, rightKey)))
                    .as("%s and %s", left, right)
                    .isEqualTo(order == 0 ? 1 : order);
        }
    }

    private static String text(Random random) {
        List<String> letters = List.of("a", " ", "\t", "ﬁ", "𝄞");
        return random.ints(random.nextInt(4), 0, letters.size())
                .mapToObj(letters::get)
                .collect(Collectors.joining());
    }
}
