package dev.miniwal.testkit.spi.stage;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Trigger;
import dev.miniwal.simdisk.model.When;
import java.util.ArrayList;
import java.util.List;

/** The faults that a scenario has set. They say which failures are to be expected, and which are the engine's own. */
public final class Mishaps {
    private static final long ALL_THE_ROOM = 1L << 50;

    private record Armed(String step, Trigger trigger, Fault fault, boolean repeats) {}

    private final SimDisk disk;
    private final List<Armed> armed = new ArrayList<>();
    private boolean cramped;
    private long lastStrike;

    Mishaps(SimDisk disk) {
        this.disk = disk;
    }

    /** Sets a fault, which {@code step} describes. */
    public void inject(String step, When when, Fault fault) {
        armed.add(new Armed(step, disk.inject(when, fault), fault, when.isOnwards()));
    }

    public void limitSpace(long bytes) {
        cramped = true;
        disk.setCapacity(bytes);
    }

    /** Takes back every fault, and the limit on space. */
    public void heal() {
        lastStrike = lastStrike();
        armed.forEach(each -> each.trigger.cancel());
        armed.clear();
        cramped = false;
        disk.setCapacity(ALL_THE_ROOM);
    }

    /** Whether nothing that was set can strike any more. */
    public boolean isCalm() {
        return !cramped && armed.stream().allMatch(each -> each.trigger.fired() && !each.repeats);
    }

    /** Whether a fault may have struck after the operation with this number. */
    public boolean struckAfter(long operation) {
        return lastStrike() > operation;
    }

    private long lastStrike() {
        long last = cramped ? disk.operationCount() : lastStrike;
        for (Armed each : armed) {
            long hit = each.trigger.firedAt().map(Operation::number).orElse(0L);
            last = Math.max(last, hit > 0 && each.repeats ? disk.operationCount() : hit);
        }
        return last;
    }

    /** Whether a power cut has struck since the last call. */
    boolean takePowerCut() {
        lastStrike = lastStrike();
        return armed.removeIf(each -> each.fault instanceof Fault.PowerCut && each.trigger.fired());
    }

    void requireAllStruck() {
        for (Armed each : armed) {
            if (!each.trigger.fired()) {
                throw new Failure(Failure.Kind.STUCK, "the scenario ended while waiting to " + each.step);
            }
        }
    }
}
