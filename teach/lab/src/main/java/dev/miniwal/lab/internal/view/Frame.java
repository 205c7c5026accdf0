package dev.miniwal.lab.internal.view;

import dev.miniwal.lab.internal.fate.Fates;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One step, and the data directory in use as that step left it. Positions are bare LSNs.
 *
 * @param seen the log's files as a program sees them
 * @param afterCut the same after a power cut that keeps nothing unsynced
 * @param renames the segments that the step gave other names, or that a cut gave their old ones
 * @param commits what a recovery gives after that cut, or from the disk as it is if the database is down
 * @param harm what has been lost or broken so far
 * @param recovery set if the step replayed any log, started the database after a crash, or failed to start it
 * @param settings the switches that the database runs with
 * @param pendingSettings those that will differ from its next start on
 * @param faultPending whether a fault is set that could still strike
 */
public record Frame(
        StepView step,
        String directory,
        EngineView engine,
        @Nullable DiskView seen,
        @Nullable DiskView afterCut,
        Map<String, String> renames,
        List<Tail.Run> tail,
        Fates commits,
        List<String> harm,
        @Nullable Recovery recovery,
        List<Latency> latencies,
        Excerpt<OperationView> operations,
        Map<String, String> settings,
        Map<String, String> pendingSettings,
        boolean faultPending,
        List<MachineView> machines) {
    /**
     * A replay.
     *
     * @param failure why the database did not start
     * @param stoppedBecause the check that ended the log, if it is known
     * @param commits what became of the commits from before the crash
     * @param losses what the power cut before it undid, in words
     */
    public record Recovery(
            Excerpt<RecordView> records,
            @Nullable String failure,
            String stoppedBecause,
            Fates commits,
            List<String> losses) {}

    /**
     * The modelled time that the disk worked from a COMMIT record to the commit's return, as {@code time} counts it.
     *
     * @param stalled whether a committer had to make a segment meanwhile
     */
    public record Latency(String owner, long nanos, boolean synchronous, boolean stalled) {}
}
