package dev.miniwal.replication.spi.link;

import java.net.ProtocolException;

/**
 * What a standby reports: how far it has written, flushed and replayed the log. 0 means that it does not say.
 *
 * <pre>
 *  | 'r' | written | flushed | replayed | the time | 1 if it wants an answer |
 * </pre>
 */
public record StandbyReport(long writtenLsn, long flushedLsn, long replayedLsn) {
    public static final char KIND = 'r';
    public static final StandbyReport NONE = new StandbyReport(0, 0, 0);

    public static StandbyReport read(WireMessage message) throws ProtocolException {
        return new StandbyReport(message.int64(), message.int64(), message.int64());
    }

    public WireMessage toMessage(long now, boolean wantsAnswer) {
        return WireMessage.of(WireMessage.COPY_DATA)
                .int8(KIND)
                .int64(writtenLsn)
                .int64(flushedLsn)
                .int64(replayedLsn)
                .int64(now)
                .int8(wantsAnswer ? 1 : 0)
                .build();
    }
}
