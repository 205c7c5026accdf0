package dev.miniwal.recorder.internal.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Operation.Kind;
import dev.miniwal.simdisk.spi.Data;
import dev.miniwal.simdisk.spi.InodeDisk;
import java.nio.ByteBuffer;

/**
 * An event, ready to be played any number of times.
 *
 * @param number from 1, or 0 for an event that builds the start
 * @param data what it writes or prints
 */
public record Step(int number, String process, Event event, Data data) {
    private static final int LONGEST_QUOTE = 60;

    /** As the disk model knows it. What cannot change a crash state counts as a {@code STAT}. */
    public Operation operation() {
        if (event instanceof Event.Create create) {
            return operation(
                    create.type() == Event.Type.DIRECTORY ? Kind.MKDIR : Kind.CREATE,
                    create.name().path(),
                    0,
                    0);
        } else if (event instanceof Event.Link link) {
            return operation(Kind.CREATE, link.name().path(), 0, 0);
        } else if (event instanceof Event.Delete delete) {
            return operation(Kind.DELETE, delete.name().path(), 0, 0);
        } else if (event instanceof Event.Rename rename) {
            return new Operation(
                    number, Kind.RENAME, rename.from().path(), rename.to().path(), 0, 0, null, null);
        } else if (event instanceof Event.Write write) {
            return operation(Kind.WRITE, write.path(), write.offset(), data.size());
        } else if (event instanceof Event.Resize resize) {
            return operation(resize.grows() ? Kind.RESERVE : Kind.TRUNCATE, resize.path(), 0, resize.size());
        } else if (event instanceof Event.Sync sync) {
            boolean dataOnly = sync.method() == Event.Method.FDATASYNC || sync.method() == Event.Method.O_DSYNC;
            return operation(dataOnly ? Kind.DATASYNC : Kind.SYNC, sync.path(), 0, 0);
        }
        return operation(Kind.STAT, "/", 0, 0);
    }

    private Operation operation(Kind kind, String path, long offset, long length) {
        return new Operation(number, kind, path, null, offset, length, null, null);
    }

    public void playOn(InodeDisk disk) {
        if (event instanceof Event.Create create && create.type() == Event.Type.DIRECTORY) {
            disk.createDirectory(operation(), entry(create.name()));
        } else if (event instanceof Event.Create create) {
            disk.createFile(operation(), create.name().equals(Event.Name.NONE) ? null : entry(create.name()), data);
        } else if (event instanceof Event.Link link) {
            disk.link(operation(), link.inode(), entry(link.name()));
        } else if (event instanceof Event.Delete delete) {
            disk.remove(operation(), delete.inode(), entry(delete.name()));
        } else if (event instanceof Event.Rename rename) {
            disk.rename(operation(), rename.inode(), entry(rename.from()), entry(rename.to()));
        } else if (event instanceof Event.Write) {
            disk.write(operation(), event.inode(), data);
        } else if (event instanceof Event.Resize) {
            disk.resize(operation(), event.inode());
        } else if (event instanceof Event.Sync sync) {
            switch (sync.method()) {
                case FSYNC, FDATASYNC -> disk.sync(sync.inode(), sync.method() == Event.Method.FSYNC, sync.horizon());
                case O_SYNC, O_DSYNC -> disk.syncLastWrite(sync.inode(), sync.method() == Event.Method.O_SYNC);
                case EVERYTHING -> disk.syncEverything(sync.horizon());
                case FAILED -> disk.failSync(sync.inode(), sync.horizon());
            }
        }
    }

    private static InodeDisk.Entry entry(Event.Name name) {
        return new InodeDisk.Entry(name.directory(), name.last());
    }

    /** Such as {@code #12 write /log 512 bytes at 0}. */
    @Override
    public String toString() {
        return "#" + number + " " + printable(event instanceof Event.Output ? "print " + quote() : event.describe());
    }

    private String quote() {
        ByteBuffer start = ByteBuffer.allocate(LONGEST_QUOTE);
        data.slice(0, LONGEST_QUOTE).copyTo(start);
        return "\"" + UTF_8.decode(start.flip()) + "\"" + (data.size() > LONGEST_QUOTE ? "..." : "");
    }

    /** A name or an output must not break a line, or steer the terminal. */
    public static String printable(String text) {
        return text.replace("\n", "\\n").replaceAll("\\p{Cc}", "?");
    }
}
