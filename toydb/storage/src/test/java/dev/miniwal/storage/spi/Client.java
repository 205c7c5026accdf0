package dev.miniwal.storage.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.storage.spi.error.StorageException;
import dev.miniwal.storage.spi.lock.LockMode;
import dev.miniwal.storage.spi.lock.RowLock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** A session with text for keys and values. Each call is one statement, on the table "t" unless told otherwise. */
final class Client {
    final StorageSession session;
    private final Storage storage;
    private final Map<String, byte[]> definitions = new TreeMap<>();
    private String table = "t";
    private volatile boolean cancelled;

    Client(Storage storage) {
        this.storage = storage;
        this.session = storage.newSession(() -> {
            if (cancelled) {
                throw new StorageException("57014", "cancelled");
            }
        });
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }

    Client on(String name) {
        table = name;
        return this;
    }

    StoredTable table() {
        return open(LockMode.ROW_EXCLUSIVE);
    }

    /** As the database does, it waits for no table that is only being created. */
    StoredTable open(LockMode mode) {
        return definitions().containsKey(table) && session.lock(table, mode, true) ? session.open(table) : null;
    }

    Map<String, byte[]> definitions() {
        session.catalogChanges()
                .forEach(change ->
                        definitions.compute(change.name(), (name, old) -> change.exists() ? change.bytes() : null));
        return definitions;
    }

    List<String> tableNames() {
        return List.copyOf(definitions().keySet());
    }

    /** Returns null if the name is taken. */
    StoredTable tryCreate() {
        session.lock(table, LockMode.ACCESS_EXCLUSIVE, true);
        return session.open(table) != null ? null : session.create(table, session.newId(), bytes("definition"));
    }

    Client create() {
        tryCreate();
        return this;
    }

    Client truncate() {
        session.replace(open(LockMode.ACCESS_EXCLUSIVE), bytes("truncated"), false);
        return this;
    }

    Client drop() {
        session.undefine(open(LockMode.ACCESS_EXCLUSIVE).name());
        return this;
    }

    Client commit() {
        session.commit(storage.engine().settings());
        return this;
    }

    Client abort() {
        session.abort();
        return this;
    }

    void cancel() {
        cancelled = true;
        session.wake();
    }

    <T> T statement(BiFunction<StoredTable, Snapshot, T> work) {
        StoredTable opened = table();
        try (Snapshot snapshot = session.snapshot()) {
            return work.apply(opened, snapshot);
        }
    }

    boolean tryInsert(String key, String value) {
        return statement((rows, snapshot) -> rows.insert(snapshot, bytes(key), bytes(value)));
    }

    Client insert(String key, String value) {
        if (!tryInsert(key, value)) {
            throw new AssertionError("key " + key + " is taken");
        }
        return this;
    }

    /** Inserts the keys from one number up to another, which sort as numbers do. */
    Client fill(int from, int to, String value) {
        for (int i = from; i < to; i++) {
            insert(key(i), value);
        }
        return this;
    }

    static String key(int number) {
        return Integer.toString(1_000_000 + number).substring(1);
    }

    String get(String key) {
        StoredRow row = statement((rows, snapshot) -> rows.get(snapshot, bytes(key)));
        return row == null ? null : text(row.value());
    }

    /** Returns the value that it locked, or null if there was no row. */
    String lock(String key) {
        return withLock(key, (rows, snapshot, row) -> {});
    }

    String update(String key, UnaryOperator<String> change) {
        return withLock(
                key,
                (rows, snapshot, row) -> rows.update(snapshot, row, row.key(), bytes(change.apply(text(row.value())))));
    }

    Client set(String key, String value) {
        update(key, old -> value);
        return this;
    }

    Client move(String key, String newKey) {
        withLock(key, (rows, snapshot, row) -> rows.update(snapshot, row, bytes(newKey), row.value()));
        return this;
    }

    Client delete(String key) {
        withLock(key, (rows, snapshot, row) -> rows.delete(snapshot, row));
        return this;
    }

    private interface Write {
        void to(StoredTable rows, Snapshot snapshot, StoredRow locked);
    }

    private String withLock(String key, Write write) {
        return statement((rows, snapshot) -> {
            StoredRow seen = rows.get(snapshot, bytes(key));
            StoredRow locked = seen == null ? null : rows.lock(snapshot, seen, RowLock.UPDATE, RowLock.Wait.BLOCK);
            if (locked == null) {
                return null;
            }
            write.to(rows, snapshot, locked);
            return text(locked.value());
        });
    }

    Map<String, String> rows() {
        return statement((rows, snapshot) -> rest(rows.scan(snapshot, new byte[0], null)));
    }

    static Map<String, String> rest(Scan scan) {
        Map<String, String> rows = new LinkedHashMap<>();
        for (StoredRow row = scan.next(); row != null; row = scan.next()) {
            if (rows.put(text(row.key()), text(row.value())) != null) {
                throw new AssertionError("a scan returned " + text(row.key()) + " twice");
            }
        }
        return rows;
    }

    long size() {
        return table().sizeInBytes();
    }
}
