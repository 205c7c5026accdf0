package dev.miniwal.database.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Interval;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeysTest {
    private static final byte[] EMPTY = {};

    @Test
    void bytesAreInTheOrderOfValues() {
        check(Type.of(Base.BIGINT), random -> random.nextLong() >> random.nextInt(64));
        check(Type.of(Base.TIMESTAMP), random -> random.nextLong() >> random.nextInt(64));
        check(Type.of(Base.PG_LSN), random -> random.nextLong() >> random.nextInt(64));
        check(Type.of(Base.NUMERIC), random -> BigDecimal.valueOf(random.nextInt(-120, 120), random.nextInt(-3, 4)));
        check(
                Type.of(Base.DOUBLE),
                random -> random.nextBoolean()
                        ? Double.longBitsToDouble(random.nextLong())
                        : random.nextInt(-1, 2) * 0.0 / random.nextInt(2));
        check(Type.of(Base.UUID), random -> new UUID(random.nextInt(-2, 2), random.nextInt(-2, 2)));
        check(Type.of(Base.BOOLEAN), Random::nextBoolean);
        check(Type.of(Base.DATE), random -> (long) random.nextInt(-700_000, 700_000));
        check(
                Type.of(Base.INTERVAL),
                random -> new Interval(
                        random.nextInt() >> random.nextInt(32),
                        random.nextInt(-40, 40),
                        random.nextLong() >> random.nextInt(64)));
        check(
                Type.TEXT.array(),
                random -> Stream.generate(() -> random.nextInt(4) == 0 ? null : text(random))
                        .limit(random.nextInt(3))
                        .toList());
        check(Type.of(Base.TEXT), KeysTest::text);
        check(Type.of(Base.CHAR), KeysTest::text);
        check(
                Type.of(Base.BYTEA),
                random -> Arrays.copyOf(
                        new byte[] {(byte) random.nextInt(-1, 2), (byte) random.nextInt(-1, 2)}, random.nextInt(4)));
    }

    @Test
    void keysAreDescribedWithoutTheirTable() {
        byte[] key = Keys.append(EMPTY, 7L, Type.of(Base.INTEGER));
        assertThat(Keys.describe(key)).isEqualTo("7");

        key = Keys.append(key, -300L, Type.of(Base.BIGINT));
        key = Keys.append(key, "é", Type.of(Base.TEXT));
        key = Keys.append(key, new BigDecimal("-120.50"), Type.of(Base.NUMERIC));
        key = Keys.append(key, new byte[] {0, -1, 0}, Type.of(Base.BYTEA));
        key = Keys.append(key, -0.5, Type.of(Base.DOUBLE));
        key = Keys.append(key, 0L, Type.of(Base.TIMESTAMP));
        key = Keys.append(key, true, Type.of(Base.BOOLEAN));
        assertThat(Keys.describe(key))
                .isEqualTo("(7, -300, 'é', -120.5, \\x00ff00, -0.5, '2000-01-01 00:00:00', true)");
    }

    /** A second column follows, which must count only when the first ones are equal. */
    private static void check(Type type, Function<Random, Object> values) {
        Random random = new Random(type.oid());
        for (int i = 0; i < 3000; i++) {
            Object left = values.apply(random);
            Object right = values.apply(random);
            int order = Integer.signum(Ordering.compare(left, right, type));
            byte[] leftKey = Keys.after(Keys.append(EMPTY, left, type));
            byte[] rightKey = Keys.append(Keys.append(EMPTY, right, type), 0L, Type.of(Base.INTEGER));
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
