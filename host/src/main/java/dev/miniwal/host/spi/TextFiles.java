package dev.miniwal.host.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.wal.WalException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Turns bytes into text: as a byte-order mark says, and otherwise as UTF-8. Line ends are left as they are. */
public final class TextFiles {
    private TextFiles() {}

    /**
     * Decodes a whole file.
     *
     * @throws WalException naming the file and the line, if the bytes are not such text
     */
    public static String decode(byte[] file, Object name) {
        try (BOMInputStream in = marked(new ByteArrayInputStream(file))) {
            Charset charset = charsetOf(in);
            ByteBuffer bytes = ByteBuffer.wrap(in.readAllBytes());
            try {
                return charset.newDecoder().decode(bytes).toString();
            } catch (CharacterCodingException e) {
                long line = 1
                        + charset.decode(bytes.flip())
                                .chars()
                                .filter(c -> c == '\n')
                                .count();
                throw new WalException(
                        name + ": line " + line + " is not valid " + charset + "; save the file as UTF-8", e);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Decodes a stream as it arrives. Reading throws {@link CharacterCodingException} at bytes that are not such text. */
    public static Reader reader(InputStream stream) throws IOException {
        BOMInputStream in = marked(stream);
        return new InputStreamReader(in, charsetOf(in).newDecoder());
    }

    private static BOMInputStream marked(InputStream in) throws IOException {
        return BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
    }

    private static Charset charsetOf(BOMInputStream in) throws IOException {
        return in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
    }
}
