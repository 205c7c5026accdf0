package dev.miniwal.storage.spi.error;

import dev.miniwal.wal.WalException;
import java.nio.file.Path;

/** A data file does not hold what was written to it. Its SQLSTATE is XX001. */
public final class DamagedPageException extends WalException {
    private static final long serialVersionUID = 1L;

    public DamagedPageException(Path file, int block, String fault) {
        super("invalid page in block " + block + " of file \"" + file + "\": " + fault);
    }
}
