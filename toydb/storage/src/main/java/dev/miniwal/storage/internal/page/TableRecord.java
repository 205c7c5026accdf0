package dev.miniwal.storage.internal.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.engine.Transaction;
import dev.miniwal.wal.BlockReference;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.RecordBuilder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a record means. Redo needs only a record's blocks; its main data is for people, and names the table and the key
 * so that the log can be read with no catalog at hand.
 *
 * <pre>
 * file's number 4, length of the name 2, the table's name, the key if there is one
 * </pre>
 */
public final class TableRecord {
    public static final int RESOURCE_MANAGER = 129;

    /** The order is stored: the record types are 0x00, 0x10 and so on. */
    public enum Type {
        CREATE("create the file of", false),
        REMOVE("remove the file of", false),
        INSERT("insert into", true),
        UPDATE("update", true),
        DELETE("delete from", true),
        LOCK("lock a row of", true),
        OVERFLOW("store part of a long row of", true),
        SPLIT("split a page of", false),
        NEW_ROOT("add a level to", false),
        PRUNE("prune a page of", false),
        FREE("free pages of", false),
        SEQUENCE("advance a sequence of", false),
        UNDO("take back a change to", true),
        ORIGIN("set a sequence of", false);

        private final String words;
        private final boolean ofRow;

        Type(String words, boolean ofRow) {
            this.words = words;
            this.ofRow = ofRow;
        }

        public static Type ofCode(int code) {
            return TYPES.get(code >> TYPE_SHIFT);
        }

        int code() {
            return TYPES.indexOf(this) << TYPE_SHIFT;
        }

        /** What goes before the table's name. */
        public String words() {
            return words;
        }

        /** A record of a row has a key and a transaction. Any other stands whatever becomes of the transaction. */
        public boolean isOfRow() {
            return ofRow;
        }
    }

    private static final int TYPE_SHIFT = 4;
    private static final int NAME_OFFSET = Integer.BYTES + Short.BYTES;
    private static final List<Type> TYPES = List.of(Type.values());

    private final Type type;
    private final int relation;
    private final String table;
    private final byte[] key;

    public TableRecord(Type type, int relation, String table, byte[] key) {
        this.type = type;
        this.relation = relation;
        this.table = table;
        this.key = key;
    }

    /** Null if the record is someone else's, who may use the same resource manager. It reads no more than it must. */
    public static @Nullable Type typeOf(LogRecord record) {
        int number = record.type() >> TYPE_SHIFT;
        ByteBuffer data = record.data();
        if (record.resourceManager() != RESOURCE_MANAGER || number >= TYPES.size() || data.remaining() < NAME_OFFSET) {
            return null;
        }
        Type type = TYPES.get(number);
        int relation = data.getInt();
        List<BlockReference> blocks = record.blocks();
        boolean blocksAgree =
                blocks.isEmpty() ? type == Type.REMOVE : blocks.get(0).relation() == relation;
        return blocksAgree && data.getChar() <= data.remaining() ? type : null;
    }

    /** Nothing if the record is someone else's. */
    public static Optional<TableRecord> of(LogRecord record) {
        return Optional.ofNullable(typeOf(record)).map(type -> {
            ByteBuffer data = record.data();
            int relation = data.getInt();
            byte[] name = new byte[data.getChar()];
            byte[] key = new byte[data.remaining() - name.length];
            data.get(name).get(key);
            return new TableRecord(type, relation, new String(name, UTF_8), key);
        });
    }

    RecordBuilder begin(Transaction xact) {
        byte[] name = table.getBytes(UTF_8);
        ByteBuffer data = Page.buffer(NAME_OFFSET + name.length + key.length);
        data.putInt(relation).putChar((char) name.length).put(name).put(key);
        int code = type.code();
        RecordBuilder record =
                type.ofRow ? xact.record(RESOURCE_MANAGER, code) : xact.recordOutside(RESOURCE_MANAGER, code);
        return record.data(data.array(), data.arrayOffset(), data.capacity());
    }

    public Type type() {
        return type;
    }

    public int relation() {
        return relation;
    }

    public String table() {
        return table;
    }

    public byte[] key() {
        return key;
    }
}
