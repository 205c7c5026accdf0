package dev.miniwal.storage.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.wal.BlockReference;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;

/** A table's record, with a name for its type and words such as "insert into accounts, key 7". */
public final class DescribedRecord implements LogRecord {
    public static final int RESOURCE_MANAGER = TableRecord.RESOURCE_MANAGER;

    private final LogRecord record;
    private final TableRecord meaning;
    private final Function<byte[], String> keyWords;

    private DescribedRecord(LogRecord record, TableRecord meaning, Function<byte[], String> keyWords) {
        this.record = record;
        this.meaning = meaning;
        this.keyWords = keyWords;
    }

    public static String nameOfType(int type) {
        return TableRecord.Type.ofCode(type).name();
    }

    /** Any other record is returned as it is. */
    public static LogRecord of(LogRecord record, Function<byte[], String> keyWords) {
        return TableRecord.of(record)
                .<LogRecord>map(meaning -> new DescribedRecord(record, meaning, keyWords))
                .orElse(record);
    }

    @Override
    public String typeName() {
        return meaning.type().name();
    }

    @Override
    public String description() {
        String action = meaning.type().words() + " " + meaning.table();
        if (meaning.type() == TableRecord.Type.REMOVE) {
            return action + ", file " + meaning.relation();
        } else if (!meaning.type().isOfRow()) {
            return action;
        } else if (meaning.relation() == Relations.CATALOG) {
            String name = new String(meaning.key(), UTF_8);
            return action + (name.matches("(index|view|type|schema) .*") ? ", " : ", table ") + name;
        }
        try {
            return action + ", key " + keyWords.apply(meaning.key());
        } catch (RuntimeException unreadable) {
            // A dump is most wanted when something is wrong, so no key may end it.
            return action + ", key \\x" + HexFormat.of().formatHex(meaning.key());
        }
    }

    @Override
    public Lsn start() {
        return record.start();
    }

    @Override
    public Lsn end() {
        return record.end();
    }

    @Override
    public Lsn previous() {
        return record.previous();
    }

    @Override
    public long xid() {
        return record.xid();
    }

    @Override
    public int resourceManager() {
        return record.resourceManager();
    }

    @Override
    public String resourceManagerName() {
        return record.resourceManagerName();
    }

    @Override
    public int type() {
        return record.type();
    }

    @Override
    public int totalLength() {
        return record.totalLength();
    }

    @Override
    public List<BlockReference> blocks() {
        return record.blocks();
    }

    @Override
    public ByteBuffer data() {
        return record.data();
    }

    @Override
    public ByteBuffer bytes() {
        return record.bytes();
    }
}
