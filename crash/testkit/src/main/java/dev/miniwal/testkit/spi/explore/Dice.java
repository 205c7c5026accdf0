package dev.miniwal.testkit.spi.explore;

import java.util.List;
import java.util.SplittableRandom;

/** The generator's only source of chance. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    boolean oneIn(int odds) {
        return random.nextInt(odds) == 0;
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    /** Every order of magnitude up to {@code most} is as likely. */
    int upTo(int most) {
        return (int) Math.pow(most + 1.0, random.nextDouble());
    }

    /** To favour a choice, name it twice. */
    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
