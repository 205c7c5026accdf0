package dev.miniwal.testkit.spi.step;

import dev.miniwal.engine.settings.Unit;
import dev.miniwal.simdisk.model.CostModel;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.testkit.spi.stage.Stage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The steps that crash the machine, or make its disk slow, full or faulty. */
public final class FaultSteps {
    private FaultSteps() {}

    static void define(Map<String, Function<Words, Step>> openings) {
        openings.put("kill", words -> new Kill(Timing.read(words)));
        openings.put("cut power", FaultSteps::readCut);
        openings.put("fail", words -> new Fail(Moment.read(words, true), words.accept(", losing its names")));
        openings.put("disk speed", words -> new Speed(words.oneOf(Speed.DEVICES, Speed::nameOf)));
        openings.put("disk size", words -> new Capacity(words.size()));
        openings.put("fill disk", words -> new FillDisk(words.accept(", leaving") ? words.size() : 0));
        openings.put("heal disk", words -> new Heal());
    }

    /** Whether a step is one that can end a database. */
    public static boolean isFatal(Step step) {
        return step instanceof Kill || step instanceof CutPower || step instanceof Fail;
    }

    /** Whether a step is a kill or a cut that waits for no disk operation. */
    public static boolean crashesAtOnce(Step step) {
        return step.equals(new Kill(Timing.NOW))
                || (step instanceof CutPower cut && cut.timing().equals(Timing.NOW));
    }

    static long usedBytes(Stage stage) {
        try {
            var store = Files.getFileStore(stage.world().disk().fork().root());
            return store.getTotalSpace() - store.getUsableSpace();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Step readCut(Words words) {
        Timing timing = Timing.read(words);
        if (!words.accept(",")) {
            return new CutPower(timing, Survival.SEEDED);
        }
        words.expect("keeping");
        List<Survival> choices = List.of(Survival.NOTHING, Survival.HALF, Survival.EVERYTHING);
        return new CutPower(timing, words.oneOf(choices, Words::lowerCase));
    }

    /** When a crash comes: at once if there is no moment, or else just before or after that operation. */
    public record Timing(@Nullable Moment moment, boolean after) {
        public static final Timing NOW = new Timing(null, false);

        static Timing read(Words words) {
            boolean after = words.accept("after");
            return after || words.accept("before") ? new Timing(Moment.read(words, false), after) : NOW;
        }

        /** Some operations later, or earlier. "The next" stays as it is. */
        public Timing shifted(int places) {
            return moment == null || moment.place() == 1
                    ? this
                    : new Timing(
                            new Moment(Math.max(1, moment.place() + places), moment.call(), moment.pattern()), after);
        }

        void arrange(Stage stage, Step step, Fault fault, Runnable now) {
            if (moment == null) {
                now.run();
            } else {
                stage.mishaps().inject(step.toString(), after ? moment.when().onceDone() : moment.when(), fault);
            }
        }

        @Override
        public String toString() {
            return moment == null ? "" : (after ? " after " : " before ") + moment;
        }
    }

    public record Kill(Timing timing) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            timing.arrange(stage, this, Fault.kill(), stage::kill);
        }

        @Override
        public String toString() {
            return "kill" + timing;
        }
    }

    public record CutPower(Timing timing, Survival survival) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            timing.arrange(stage, this, Fault.powerCut(survival), () -> stage.cutPower(survival));
        }

        @Override
        public String toString() {
            return "cut power" + timing + (survival == Survival.SEEDED ? "" : ", keeping " + Words.lowerCase(survival));
        }
    }

    public record Fail(Moment moment, boolean losingNames) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            stage.mishaps().inject(toString(), moment.when(), losingNames ? Fault.lostNames() : Fault.ioError());
        }

        @Override
        public String toString() {
            return "fail " + moment + (losingNames ? ", losing its names" : "");
        }
    }

    public record Speed(CostModel device) implements Step.Silent {
        static final List<CostModel> DEVICES =
                List.of(CostModel.FREE, CostModel.LOCAL_NVME, CostModel.NETWORK_SSD, CostModel.SMALL_CLOUD_DISK);

        static String nameOf(CostModel device) {
            return device.name().toLowerCase(Locale.ROOT).replace(' ', '-');
        }

        @Override
        public void run(Stage stage) {
            stage.world().disk().setCostModel(device);
        }

        @Override
        public String toString() {
            return "disk speed " + nameOf(device);
        }
    }

    record Capacity(long bytes) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            stage.mishaps().limitSpace(bytes);
        }

        @Override
        public String toString() {
            return "disk size " + Unit.BYTES.format(bytes);
        }
    }

    public record FillDisk(long leaving) implements Step.Silent {
        @Override
        public void run(Stage stage) {
            stage.mishaps().limitSpace(usedBytes(stage) + leaving);
        }

        @Override
        public String toString() {
            return "fill disk" + (leaving == 0 ? "" : ", leaving " + Unit.BYTES.format(leaving));
        }
    }

    public record Heal() implements Step.Silent {
        @Override
        public void run(Stage stage) {
            stage.mishaps().heal();
        }

        @Override
        public String toString() {
            return "heal disk";
        }
    }
}
