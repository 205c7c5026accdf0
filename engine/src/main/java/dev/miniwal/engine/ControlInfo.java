package dev.miniwal.engine;

import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.format.CheckpointPayload;
import java.time.Instant;
import java.util.Optional;

/**
 * What a control file says.
 *
 * @param shutDown false while an engine runs, and after it has crashed
 * @param checkpoint where the latest checkpoint record starts; the components from here to its time are that record's
 * @param redoSegment the name of the oldest file that recovery needs
 * @param stateName the name of the state that the log was last opened for; empty for none
 * @param salvagedAt where a salvage has cut the log, until the next start has recovered up to there
 * @param minimumRecoveryPoint in recovery from an archive, how far replay must get before it may stop
 */
public record ControlInfo(
        int formatVersion,
        long systemId,
        int segmentSize,
        boolean shutDown,
        Lsn checkpoint,
        Lsn redo,
        String redoSegment,
        int timeline,
        int previousTimeline,
        boolean fullPageWrites,
        long nextTransactionId,
        Instant checkpointTime,
        String stateName,
        Optional<Lsn> salvagedAt,
        Optional<Lsn> minimumRecoveryPoint) {

    static ControlInfo of(ControlData data) {
        CheckpointPayload checkpoint = data.checkpoint();
        return new ControlInfo(
                ControlFile.FORMAT_VERSION,
                data.systemId(),
                data.segmentSize(),
                data.shutDown(),
                new Lsn(data.recorded().startLsn()),
                new Lsn(data.redoLsn()),
                data.identity().fileNameAt(data.redoLsn()),
                checkpoint.timeline(),
                checkpoint.previousTimeline(),
                checkpoint.fullPageWrites(),
                checkpoint.nextXid(),
                Instant.ofEpochSecond(checkpoint.unixSeconds()),
                data.owner().name(),
                data.cut().isPending() ? Optional.of(new Lsn(data.cut().atLsn())) : Optional.empty(),
                data.minRecoveryPoint().isSet()
                        ? Optional.of(new Lsn(data.minRecoveryPoint().lsn()))
                        : Optional.empty());
    }
}
