package dev.miniwal.testkit.junit.internal;

import dev.miniwal.simdisk.SimDisk;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamException;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A crash state in a ZIP file: the disk's files under {@code disk}, and what had been promised. */
public record SavedState(SimDisk disk, List<Promise> promises) {
    /** A promise's value must be serializable, or a record of such values. */
    public record Promise(Object value, boolean made) {}

    private record StoredRecord(Class<?> type, List<@Nullable Object> components) implements Serializable {
        private Object readResolve() throws ObjectStreamException {
            try {
                Constructor<?> canonical = type.getDeclaredConstructor(Stream.of(type.getRecordComponents())
                        .map(RecordComponent::getType)
                        .toArray(Class<?>[]::new));
                canonical.setAccessible(true);
                return canonical.newInstance(components.toArray());
            } catch (ReflectiveOperationException changed) {
                throw new InvalidObjectException(type.getName() + " has changed since the state was saved");
            }
        }
    }

    /** Replaces the file. If a promise cannot be stored, the disk still is. */
    public void write(Path file) throws IOException {
        Files.createDirectories(file.toAbsolutePath().getParent());
        Files.deleteIfExists(file);
        try (FileSystem zip = FileSystems.newFileSystem(file, Map.of("create", "true"))) {
            disk.exportTo(disk.root(), zip.getPath("/disk"));
            try (ObjectOutputStream out = new RecordOutput(Files.newOutputStream(zip.getPath("/promises")))) {
                out.writeObject(promises.toArray());
            }
        }
    }

    public static SavedState read(Path file, SimDisk empty) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(file);
                ObjectInputStream in = new ObjectInputStream(Files.newInputStream(zip.getPath("/promises")))) {
            empty.importFrom(zip.getPath("/disk"), empty.root());
            return new SavedState(
                    empty,
                    Stream.of((Object[]) in.readObject())
                            .map(Promise.class::cast)
                            .toList());
        } catch (ClassNotFoundException | ProviderNotFoundException e) {
            throw new IOException("it is not a saved state of this test", e);
        }
    }

    private static final class RecordOutput extends ObjectOutputStream {
        RecordOutput(OutputStream out) throws IOException {
            super(out);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object value) throws IOException {
            if (!(value instanceof Record) || value instanceof Serializable) {
                return value;
            }
            List<@Nullable Object> components = new ArrayList<>();
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                try {
                    Method accessor = component.getAccessor();
                    accessor.setAccessible(true);
                    components.add(accessor.invoke(value));
                } catch (ReflectiveOperationException | InaccessibleObjectException closed) {
                    throw new NotSerializableException(value.getClass().getName());
                }
            }
            return new StoredRecord(value.getClass(), components);
        }
    }
}
