package dev.miniwal.wal.spi.read;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;

import dev.miniwal.wal.BlockReference;
import java.util.List;

/**
 * Puts a block reference into the words of {@code pg_waldump}.
 *
 * <p>In PostgreSQL: {@code XLogRecGetBlockRefInfo}.
 */
final class BlockDescriptions {
    private static final List<String> FORKS = List.of("main", "fsm", "vm", "init");

    private BlockDescriptions() {}

    static String summary(BlockReference block) {
        return place(block, block.fork() != 0) + (block.hasImage() ? " " + imageKind(block) : "");
    }

    static String details(BlockReference block) {
        if (!block.hasImage()) {
            return place(block, true);
        }
        int saved = PAGE_SIZE - block.holeLength() - block.imageLength();
        return place(block, true) + " (" + imageKind(block) + "); hole: offset: " + block.holeOffset() + ", length: "
                + block.holeLength()
                + block.compression()
                        .map(method -> ", compression saved: " + saved + ", method: " + method)
                        .orElse("");
    }

    private static String place(BlockReference block, boolean withFork) {
        String fork = block.fork() < FORKS.size() ? FORKS.get(block.fork()) : Integer.toString(block.fork());
        return "blkref #" + block.id() + ": rel " + block.tablespace() + "/" + block.database() + "/" + block.relation()
                + (withFork ? " fork " + fork : "") + " blk " + block.blockNumber();
    }

    private static String imageKind(BlockReference block) {
        return block.imageApplies() ? "FPW" : "FPW for WAL verification";
    }
}
