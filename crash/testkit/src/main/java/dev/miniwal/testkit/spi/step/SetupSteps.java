package dev.miniwal.testkit.spi.step;

import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.testkit.spi.stage.Setup;
import dev.miniwal.testkit.spi.stage.Stage;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The steps that come before all others, since they choose the world. */
public final class SetupSteps {
    private SetupSteps() {}

    static void define(Map<String, Function<Words, Step>> openings) {
        openings.put("seed", words -> new Seed(words.number(Long.MIN_VALUE, Long.MAX_VALUE)));
        openings.put("disk", words -> new DiskProfile(words.oneOf(List.of(Profile.values()), Words::lowerCase)));
        openings.put(
                "segments of",
                words -> new SegmentSize(words.take(
                        "1MB, 2MB, 4MB and so on up to 64MB",
                        word -> word.matches("(1|2|4|8|16|32|64)MB")
                                ? Integer.valueOf(word.replace("MB", ""))
                                : null)));
    }

    /** The world that the opening steps choose. */
    public static Setup setupOf(List<Step> steps) {
        Setup setup = Setup.DEFAULT;
        for (Step step : steps) {
            if (!(step instanceof Choice choice)) {
                break;
            }
            setup = choice.applyTo(setup);
        }
        return setup;
    }

    /** A step that has taken effect by the time that there is a stage. */
    public interface Choice extends Step.Silent {
        Setup applyTo(Setup setup);

        @Override
        default void run(Stage stage) {}
    }

    public record Seed(long seed) implements Choice {
        @Override
        public Setup applyTo(Setup setup) {
            return new Setup(seed, setup.profile(), setup.segmentMegabytes());
        }

        @Override
        public String toString() {
            return "seed " + seed;
        }
    }

    /** The one choice that can be made again later, as if the files had moved to another file system. */
    public record DiskProfile(Profile profile) implements Choice {
        @Override
        public void run(Stage stage) {
            stage.world().disk().setProfile(profile);
        }

        @Override
        public Setup applyTo(Setup setup) {
            return new Setup(setup.seed(), profile, setup.segmentMegabytes());
        }

        @Override
        public String toString() {
            return "disk " + Words.lowerCase(profile);
        }
    }

    record SegmentSize(int megabytes) implements Choice {
        @Override
        public Setup applyTo(Setup setup) {
            return new Setup(setup.seed(), setup.profile(), megabytes);
        }

        @Override
        public String toString() {
            return "segments of " + megabytes + "MB";
        }
    }
}
