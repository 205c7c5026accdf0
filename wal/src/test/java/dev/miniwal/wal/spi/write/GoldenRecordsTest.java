package dev.miniwal.wal.spi.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.wal.spi.format.CommitPayload;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.RecordKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import net.openhft.chronicle.bytes.BytesOut;
import net.openhft.chronicle.bytes.HexDumpBytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Spells two records out field by field, with none of our code. The log must hold those bytes, and the manual show them. */
class GoldenRecordsTest {
    private final TestLog log = new TestLog();
    private final HexDumpBytes golden = new HexDumpBytes();

    @AfterEach
    void release() {
        golden.releaseLast();
    }

    private BytesOut<?> field(String meaning) {
        golden.writeHexDumpDescription(meaning);
        return golden;
    }

    private void header(int length, int type, int resourceManager, String owner, long checksum) {
        field("total length").writeInt(length);
        field("transaction id").writeInt(7);
        field("start of the record before: none").writeLong(0);
        field("type").writeUnsignedByte(type);
        field("resource manager: " + owner).writeUnsignedByte(resourceManager);
        field("padding").writeShort((short) 0);
        field("CRC-32C of the body, then of the header so far").writeUnsignedInt(checksum);
    }

    private void assertInTheLogAndTheManual() throws IOException {
        assertThat(HexFormat.of().formatHex(log.flushAndRead().get(0).bytes().array()))
                .isEqualTo(HexFormat.of().formatHex(golden.toByteArray()));
        assertThat(Path.of(System.getProperty("miniwal.root"), "docs/format.md"))
                .content()
                .contains(golden.toHexString());
    }

    @Test
    void aCommit() throws IOException {
        log.records
                .begin(RecordKind.COMMIT, 7)
                .data(CommitPayload.commit(CommitPayload.allocate(), 1_000_000, 0x100000))
                .insert();

        header(42, 0x00, 1, "Transaction", 0x96D43DDFL);
        field("main data follows, with a short length").writeUnsignedByte(255).writeUnsignedByte(16);
        field("time: one second into the year 2000").writeLong(1_000_000);
        field("witness: 0/100000").writeLong(0x100000);

        assertInTheLogAndTheManual();
    }

    @Test
    void aChangeToAPage() throws IOException {
        log.fullPageWrites = false;
        log.record()
                .page(16384, 3, new byte[LogLayout.PAGE_SIZE], 0)
                .pageData("hi".getBytes(UTF_8), 0, 2)
                .insert();

        header(46, 0x10, 200, "custom200", 0x5DBCD7EBL);
        field("block reference 0").writeUnsignedByte(0);
        field("flags: has data, and no image").writeUnsignedByte(0x20);
        field("length of its data").writeUnsignedShort(2);
        field("tablespace 1663, database 5").writeInt(1663).writeInt(5);
        field("file 16384, block 3").writeInt(16384).writeInt(3);
        field("its data").write("hi".getBytes(UTF_8));

        assertInTheLogAndTheManual();
    }
}
