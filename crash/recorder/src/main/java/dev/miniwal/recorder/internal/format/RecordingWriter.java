package dev.miniwal.recorder.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.miniwal.recorder.internal.format.Event.Extent;
import dev.miniwal.recorder.internal.format.Format.Frame;
import dev.miniwal.recorder.model.RecordingException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import net.openhft.chronicle.bytes.Bytes;

/** Writes a recording as it is made. All that it keeps in memory is a hash of each distinct block. */
public final class RecordingWriter {
    private static final ByteBuffer ZEROS = ByteBuffer.allocate(Format.BLOCK);

    private final CheckedOutputStream out;
    private final long mostBytes;
    private final Bytes<?> body = Bytes.allocateElasticOnHeap();
    private final MessageDigest sha256;
    private final Map<ByteBuffer, Long> blocks = new HashMap<>();
    private long position;
    private String process = "";
    private int events;

    public RecordingWriter(OutputStream file, Origin origin, long mostBytes) throws IOException {
        this.out = new CheckedOutputStream(new BufferedOutputStream(file, 1 << 16), new CRC32C());
        this.mostBytes = mostBytes;
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
        put((Format.MAGIC + Format.VERSION + "\n").getBytes(US_ASCII));
        EventCodec.put(body, origin.path(), origin.mode(), origin.user(), origin.group());
        endFrame(Frame.ORIGIN);
    }

    /** The number of the last event. Those of the start have none. */
    public int events() {
        return events;
    }

    /** The issuer is empty for the events that build the start. */
    public void add(String issuer, Event event) throws IOException {
        if (!issuer.isEmpty() && ++events > Format.MOST_EVENTS) {
            throw new RecordingException(String.format(
                    Locale.ROOT,
                    "a recording holds at most %,d operations; shorten the workload, or ignore some files",
                    Format.MOST_EVENTS));
        }
        if (!issuer.equals(process)) {
            process = issuer;
            EventCodec.put(body, issuer);
            endFrame(Frame.PROCESS);
        }
        EventCodec.write(body, event);
        endFrame(Frame.EVENT);
    }

    /** Stores whichever blocks of the bytes are new, and adds the places of all to the list. */
    public void store(ByteBuffer bytes, List<Extent> extents) throws IOException {
        for (int done = bytes.position(); done < bytes.limit(); done += Format.BLOCK) {
            ByteBuffer block = bytes.slice(done, Math.min(Format.BLOCK, bytes.limit() - done));
            long length = block.limit();
            if (!block.equals(ZEROS.slice(0, block.limit()))) {
                extents.add(new Extent(Extent.STORED, positionOf(block), length));
            } else if (!extents.isEmpty() && extents.get(extents.size() - 1).source() == Extent.ZEROS) {
                extents.add(new Extent(
                        Extent.ZEROS, 0, extents.remove(extents.size() - 1).length() + length));
            } else {
                extents.add(new Extent(Extent.ZEROS, 0, length));
            }
        }
    }

    /** The same for a part of a real file, or for as much of it as there is. */
    public List<Extent> store(Path file, long offset, long length) throws IOException {
        List<Extent> extents = new ArrayList<>();
        try (InputStream in = Files.newInputStream(file)) {
            long left = in.skip(offset) == offset ? length : 0;
            while (left > 0) {
                byte[] part = in.readNBytes((int) Math.min(left, 16 * Format.BLOCK));
                store(ByteBuffer.wrap(part), extents);
                left = part.length == 0 ? 0 : left - part.length;
            }
        }
        return extents;
    }

    private long positionOf(ByteBuffer block) throws IOException {
        byte[] bytes = new byte[block.remaining()];
        block.get(bytes);
        ByteBuffer hash = ByteBuffer.wrap(sha256.digest(bytes));
        Long known = blocks.putIfAbsent(hash, position + Format.FRAME_HEADER);
        if (known != null) {
            return known;
        }
        frame(Frame.BLOCK, bytes);
        return position - bytes.length;
    }

    /** Without this, the file is refused as cut short. */
    public void finish() throws IOException {
        put(ByteBuffer.allocate(Integer.BYTES)
                .putInt((int) out.getChecksum().getValue())
                .array());
        out.flush();
    }

    private void endFrame(Frame kind) throws IOException {
        frame(kind, body.toByteArray());
        body.clear();
    }

    private void frame(Frame kind, byte[] bytes) throws IOException {
        put(ByteBuffer.allocate(Format.FRAME_HEADER)
                .put((byte) EventCodec.ordinal(kind))
                .putInt(bytes.length)
                .array());
        put(bytes);
    }

    private void put(byte[] bytes) throws IOException {
        position += bytes.length;
        if (position > mostBytes) {
            throw new RecordingException("a recording holds at most " + (mostBytes >> 20)
                    + " MiB; start from a smaller directory, shorten the workload, or ignore some files");
        }
        out.write(bytes);
    }
}
