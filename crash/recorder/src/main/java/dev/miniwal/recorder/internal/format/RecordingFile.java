package dev.miniwal.recorder.internal.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.miniwal.recorder.internal.format.Format.Frame;
import dev.miniwal.recorder.model.RecordingException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import net.openhft.chronicle.bytes.Bytes;

/** A recording whose version and checksum are right. It is mapped, so its data takes no heap. */
public final class RecordingFile {
    private static final Pattern HEADING = Pattern.compile(Format.MAGIC + "(\\d{1,9})\n");

    private final Path path;
    private final ByteBuffer bytes;
    private final int firstFrame;

    private RecordingFile(Path path, ByteBuffer whole) {
        this.path = path;
        Matcher heading = HEADING.matcher(US_ASCII.decode(whole.slice(0, Math.min(whole.limit(), 32))));
        if (!heading.lookingAt()) {
            throw new RecordingException(path + " is not a recording; \"miniwal record\" makes one");
        }
        if (Integer.parseInt(heading.group(1)) != Format.VERSION) {
            throw new RecordingException(path + " is a recording of version " + heading.group(1)
                    + ", and this release reads version " + Format.VERSION);
        }
        firstFrame = heading.end();
        bytes = whole.slice(0, whole.limit() - Integer.BYTES);
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.duplicate());
        if ((int) checksum.getValue() != whole.getInt(bytes.limit())) {
            throw new RecordingException(path + " is damaged or cut short: its checksum is wrong");
        }
    }

    public static RecordingFile open(Path path) throws IOException {
        if (Files.isDirectory(path) || Files.size(path) > Format.MOST_BYTES) {
            throw new RecordingException(path + " is not a recording, which is one file of at most 1 GiB");
        }
        try (FileChannel file = FileChannel.open(path)) {
            return new RecordingFile(path, file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()));
        }
    }

    public Origin origin() {
        try {
            Bytes<?> body = body(firstFrame);
            return new Origin(
                    EventCodec.string(body), EventCodec.mode(body), EventCodec.integer(body), EventCodec.integer(body));
        } catch (RuntimeException e) {
            throw damaged(firstFrame, e);
        }
    }

    /** Gives each event in turn, with its process, which is empty for those of the start. The reader may refuse one by throwing. */
    public void forEach(BiConsumer<String, Event> reader) {
        String process = "";
        for (int at = firstFrame; at < bytes.limit(); at += Format.FRAME_HEADER + length(at)) {
            try {
                switch (EventCodec.constant(Frame.values(), bytes.get(at))) {
                    case PROCESS -> process = EventCodec.string(body(at));
                    case EVENT -> reader.accept(process, EventCodec.read(body(at)));
                    case ORIGIN, BLOCK -> length(at);
                }
            } catch (RuntimeException e) {
                throw damaged(at, e);
            }
        }
    }

    public ByteBuffer stored(Event.Extent extent) {
        return bytes.slice(Math.toIntExact(extent.position()), Math.toIntExact(extent.length()));
    }

    private int length(int frame) {
        return Objects.checkIndex(bytes.getInt(frame + 1), bytes.limit() - frame - Format.FRAME_HEADER + 1);
    }

    private Bytes<?> body(int frame) {
        byte[] body = new byte[length(frame)];
        bytes.get(frame + Format.FRAME_HEADER, body);
        return Bytes.wrapForRead(body);
    }

    private RecordingException damaged(int frame, RuntimeException cause) {
        return new RecordingException(path + " is damaged: what it says at byte " + frame + " makes no sense", cause);
    }
}
