package dev.miniwal.recorder.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.recorder.internal.format.Event.Extent;
import dev.miniwal.recorder.internal.format.Event.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import net.openhft.chronicle.bytes.Bytes;

/** The body of an event's frame: a letter for its kind, its inode, and then its other fields in order. */
final class EventCodec {
    private EventCodec() {}

    static void write(Bytes<?> out, Event event) {
        if (event instanceof Event.Create create) {
            put(out, 'C', create.inode(), create.name(), create.type(), create.mode(), create.target());
        } else if (event instanceof Event.Link link) {
            put(out, 'L', link.inode(), link.name(), link.original());
        } else if (event instanceof Event.Delete delete) {
            put(out, 'D', delete.inode(), delete.name());
        } else if (event instanceof Event.Rename rename) {
            put(out, 'R', rename.inode(), rename.from(), rename.to());
        } else if (event instanceof Event.Write write) {
            put(out, 'W', write.inode(), write.path(), write.offset(), write.data());
        } else if (event instanceof Event.Resize resize) {
            put(out, resize.grows() ? 'E' : 'T', resize.inode(), resize.path(), resize.size());
        } else if (event instanceof Event.Chmod chmod) {
            put(out, 'M', chmod.inode(), chmod.path(), chmod.mode());
        } else if (event instanceof Event.Sync sync) {
            put(out, 'S', sync.inode(), sync.path(), sync.method(), sync.horizon());
        } else {
            put(out, 'O', 0, ((Event.Output) event).data());
        }
    }

    static void put(Bytes<?> out, Object... fields) {
        for (Object field : fields) {
            if (field instanceof Number number) {
                out.writeStopBit(number.longValue());
            } else if (field instanceof Character letter) {
                out.writeUnsignedByte(letter);
            } else if (field instanceof Enum<?> constant) {
                out.writeStopBit(ordinal(constant));
            } else if (field instanceof Name name) {
                put(out, name.directory(), name.path());
            } else if (field instanceof Extent extent) {
                put(out, extent.source(), extent.position(), extent.length());
            } else if (field instanceof List<?> list) {
                out.writeStopBit(list.size());
                put(out, list.toArray());
            } else {
                byte[] text = ((String) field).getBytes(UTF_8);
                out.writeStopBit(text.length).write(text);
            }
        }
    }

    @SuppressWarnings("EnumOrdinal") // Each of these enums says that its order is stored.
    static int ordinal(Enum<?> constant) {
        return constant.ordinal();
    }

    static <E> E constant(E[] constants, int ordinal) {
        return constants[ordinal];
    }

    static Event read(Bytes<?> in) {
        int kind = in.readUnsignedByte();
        long inode = in.readStopBit();
        return switch (kind) {
            case 'C' ->
                new Event.Create(inode, name(in), constant(Event.Type.values(), integer(in)), mode(in), string(in));
            case 'L' -> new Event.Link(inode, name(in), string(in));
            case 'D' -> new Event.Delete(inode, name(in));
            case 'R' -> new Event.Rename(inode, name(in), name(in));
            case 'W' -> new Event.Write(inode, string(in), size(in), extents(in));
            case 'E', 'T' -> new Event.Resize(inode, string(in), size(in), kind == 'E');
            case 'M' -> new Event.Chmod(inode, string(in), mode(in));
            case 'S' -> new Event.Sync(inode, string(in), constant(Event.Method.values(), integer(in)), integer(in));
            case 'O' -> new Event.Output(extents(in));
            default -> throw new IllegalArgumentException("no event is of kind " + kind);
        };
    }

    static int integer(Bytes<?> in) {
        return Math.toIntExact(in.readStopBit());
    }

    static int mode(Bytes<?> in) {
        return integer(in) & Format.PERMISSIONS;
    }

    /** Paths come again and again, so they are shared. */
    static String string(Bytes<?> in) {
        byte[] text = new byte[(int) Objects.checkIndex(in.readStopBit(), in.readRemaining() + 1)];
        in.read(text);
        return new String(text, UTF_8).intern();
    }

    private static long size(Bytes<?> in) {
        return Objects.checkIndex(in.readStopBit(), Format.LARGEST_FILE + 1);
    }

    /** A name becomes a real file, so it must not lead out of its directory. */
    private static Name name(Bytes<?> in) {
        Name name = new Name(in.readStopBit(), string(in));
        if (!name.path().startsWith("/") || List.of("", ".", "..").contains(name.last())) {
            throw new IllegalArgumentException("\"" + name.path() + "\" is no file name");
        }
        return name;
    }

    private static List<Extent> extents(Bytes<?> in) {
        List<Extent> extents = new ArrayList<>();
        for (long left = Objects.checkIndex(in.readStopBit(), in.readRemaining() + 1); left > 0; left--) {
            extents.add(new Extent(in.readStopBit(), size(in), size(in)));
        }
        return List.copyOf(extents);
    }
}
