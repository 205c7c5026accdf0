package dev.miniwal.simdisk.internal.nio;

import dev.miniwal.simdisk.internal.machine.Handle;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.channels.FileChannel;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Newer JDKs also map a file into a {@code MemorySegment}, and Lucene prefers that. Source for Java 17 cannot name the
 * type, so the one method is overridden by a class that is put together here:
 *
 * <pre>
 * final class SegmentChannel extends SimFileChannel {
 *     public MemorySegment map(MapMode mode, long position, long size, Arena arena) {
 *         return (MemorySegment) mapSegment(mode, position, size, arena);
 *     }
 * }</pre>
 */
final class SegmentMaps {
    private static final String PARENT = SimFileChannel.class.getName().replace('.', '/');
    private static final String SEGMENT = "java/lang/foreign/MemorySegment";
    private static final String RANGE = "(Ljava/nio/channels/FileChannel$MapMode;JJ";
    private static final MethodType CONSTRUCTOR = MethodType.methodType(void.class, Handle.class, boolean.class);

    /** The JDK's own method, where it has one. */
    private static final Optional<Method> MAP = Stream.of(FileChannel.class.getMethods())
            .filter(method -> method.getName().equals("map") && method.getParameterCount() == 4)
            .findAny();

    private static final Optional<MethodHandle> SUBCLASS = MAP.map(SegmentMaps::defineSubclass);

    private SegmentMaps() {}

    static SimFileChannel newChannel(Handle handle, boolean interruptible) {
        try {
            return SUBCLASS.isEmpty()
                    ? new SimFileChannel(handle, interruptible)
                    : (SimFileChannel) SUBCLASS.get().invoke(handle, interruptible);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable impossible) {
            throw new IllegalStateException("the constructor throws nothing", impossible);
        }
    }

    static Object map(FileChannel real, long size, Object arena) throws IOException {
        try {
            return MAP.orElseThrow().invoke(real, FileChannel.MapMode.READ_ONLY, 0L, size, arena);
        } catch (ReflectiveOperationException e) {
            throw new IOException("cannot map into " + arena, e);
        }
    }

    private static MethodHandle defineSubclass(Method map) {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            return lookup.findConstructor(lookup.defineClass(classFile(map)), CONSTRUCTOR);
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("cannot override " + map, e);
        }
    }

    /** The layout is that of chapter 4 of the Java Virtual Machine Specification. */
    private static byte[] classFile(Method map) throws IOException {
        List<String> texts = List.of(
                PARENT.replace("SimFileChannel", "SegmentChannel"), // 1
                PARENT, // 2
                SEGMENT, // 3
                "<init>", // 4
                CONSTRUCTOR.toMethodDescriptorString(), // 5
                "map", // 6
                MethodType.methodType(map.getReturnType(), map.getParameterTypes())
                        .toMethodDescriptorString(), // 7
                "mapSegment", // 8
                RANGE + "Ljava/lang/Object;)Ljava/lang/Object;", // 9
                "Code"); // 10
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        HexFormat hex = HexFormat.of();
        out.write(hex.parseHex("cafebabe0000003d0012")); // Java 17, and 17 constants
        for (String text : texts) {
            out.writeByte(1);
            out.writeUTF(text);
        }
        out.write(hex.parseHex("070001" + "070002" + "070003" // 11 to 13: the classes
                + "0c00040005" + "0a000c000e" // 14, 15: the parent's constructor
                + "0c00080009" + "0a000c0010" // 16, 17: mapSegment
                + "0030000b000c000000000002" // a final class, with no interface, no field and two methods
                + "0000000400050001" + "000a000000130003000300000007" // the constructor, and its sizes
                + "2a2b1cb7000fb1" + "00000000" // load the arguments, invokespecial, return
                + "0001000600070001" + "000a0000001a000700070000000e" // map, and its sizes
                + "2a2b2016041906b60011c0000db0" + "00000000" // load the arguments, invokevirtual, checkcast, areturn
                + "0000"));
        return bytes.toByteArray();
    }
}
