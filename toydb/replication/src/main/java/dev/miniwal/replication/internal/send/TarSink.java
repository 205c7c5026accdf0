package dev.miniwal.replication.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.miniwal.replication.spi.backup.BackupSink;
import dev.miniwal.replication.spi.link.Link;
import dev.miniwal.replication.spi.link.WireMessage;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/** Sends a backup as {@code pg_basebackup} expects it: one tar archive, and then a manifest with each file's checksum. */
final class TarSink implements BackupSink {
    private static final int BLOCK = 512;
    private static final int NAME_BYTES = 100;
    private static final int CHECKSUM_OFFSET = 148;
    private static final HexFormat HEX = HexFormat.of();

    private record Entry(String path, long size, CRC32C checksum) {}

    private final Link link;
    private final Instant time;
    private final List<Entry> files = new ArrayList<>();
    private long startLsn;
    private int timeline;
    private long sent;

    TarSink(Link link, Instant time) {
        this.link = link;
        this.time = time;
    }

    @Override
    public void begin(long fromLsn, int onTimeline) throws IOException {
        startLsn = fromLsn;
        timeline = onTimeline;
        Results.send(link, "SELECT", "recptr tli", Lsn.format(startLsn), timeline);
        Results.send(link, "SELECT", "spcoid spclocation size", null, null, null);
        link.send(WireMessage.of('H').int8(0).int16(0).build());
        link.send(WireMessage.of(WireMessage.COPY_DATA)
                .int8('n')
                .string("base.tar")
                .string("")
                .build());
        // pg_basebackup complains when it syncs a directory that lacks this.
        directory("pg_tblspc");
    }

    @Override
    public void directory(String path) throws IOException {
        if (sent == 0 || !path.equals("pg_tblspc")) {
            header(path + "/", '5', "0000700", 0);
        }
    }

    @Override
    public void file(String path, long size) throws IOException {
        header(path, '0', "0000600", size);
        files.add(new Entry(path, size, new CRC32C()));
    }

    @Override
    public void write(ByteBuffer piece) throws IOException {
        files.get(files.size() - 1).checksum.update(piece.duplicate());
        send(piece);
    }

    /** The ustar layout, in which numbers are octal text. */
    private void header(String name, char kind, String mode, long size) throws IOException {
        if (name.getBytes(UTF_8).length >= NAME_BYTES || size >= 1L << 33) {
            throw new WalException("\"" + name + "\" has too long a name, or too many bytes, for a tar archive");
        }
        pad(0);
        String numbers = String.format(
                Locale.ROOT, "%s 0000000 0000000 %011o %011o %8s%c", mode, size, time.getEpochSecond(), "", kind);
        ByteBuffer header = ByteBuffer.allocate(BLOCK)
                .put(0, name.getBytes(UTF_8))
                .put(NAME_BYTES, numbers.getBytes(UTF_8))
                .put(257, "ustar\0".concat("00").getBytes(UTF_8));
        int sum = IntStream.range(0, BLOCK)
                .map(i -> Byte.toUnsignedInt(header.get(i)))
                .sum();
        send(header.put(
                CHECKSUM_OFFSET, String.format(Locale.ROOT, "%07o ", sum).getBytes(UTF_8)));
    }

    private void pad(int blocks) throws IOException {
        int bytes = Math.floorMod(-sent, BLOCK) + blocks * BLOCK;
        if (bytes > 0) {
            send(ByteBuffer.allocate(bytes));
        }
    }

    private void send(ByteBuffer bytes) throws IOException {
        sent += bytes.remaining();
        link.send(WireMessage.of(WireMessage.COPY_DATA).int8('d').bytes(bytes).build());
    }

    void finish(long endLsn, boolean withManifest) throws IOException {
        pad(2);
        if (withManifest) {
            link.send(WireMessage.of(WireMessage.COPY_DATA).int8('m').build());
            send(UTF_8.encode(manifest(endLsn)));
        }
        link.send(WireMessage.of(WireMessage.COPY_DONE).build());
        Results.send(link, "SELECT", "recptr tli", Lsn.format(endLsn), timeline);
    }

    /** Paths are in hex, which the format allows, so nothing needs escaping. */
    private String manifest(long endLsn) {
        String entries = files.stream()
                .filter(file -> !file.path.startsWith("pg_wal/"))
                .map(file -> "{\"Encoded-Path\": \"" + HEX.formatHex(file.path.getBytes(UTF_8)) + "\", \"Size\": "
                        + file.size + ", \"Checksum-Algorithm\": \"CRC32C\", \"Checksum\": \""
                        + HEX.toHexDigits(Integer.reverseBytes((int) file.checksum.getValue())) + "\"}")
                .collect(joining(",\n"));
        String signed = "{\"PostgreSQL-Backup-Manifest-Version\": 1,\n\"Files\": [\n" + entries
                + "],\n\"WAL-Ranges\": [{\"Timeline\": " + timeline + ", \"Start-LSN\": \"" + Lsn.format(startLsn)
                + "\", \"End-LSN\": \"" + Lsn.format(endLsn) + "\"}],\n";
        try {
            return signed + "\"Manifest-Checksum\": \""
                    + HEX.formatHex(MessageDigest.getInstance("SHA-256").digest(signed.getBytes(UTF_8))) + "\"}\n";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
