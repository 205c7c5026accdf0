package dev.miniwal.wal.spi.write;

import static dev.miniwal.wal.spi.write.TestLog.SEGMENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.wal.spi.format.PageHeader;
import dev.miniwal.wal.spi.format.RecordHeader;
import dev.miniwal.wal.spi.read.LogReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every way in which a reader refuses a page or a record, each in a log that is otherwise sound. */
class RejectionsTest {
    private static final long FIRST = SEGMENT + PageHeader.LONG_SIZE;

    private final TestLog log = new TestLog();

    private String reasonAfter(int goodRecords) {
        LogReader reader = log.reader();
        assertThat(TestLog.readAll(reader)).hasSize(goodRecords);
        return reader.end().reason();
    }

    private void writeOneRecordOverTwoPages() {
        log.log.flush(log.append(new byte[10_000]));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0    | 17               | the page at 0/100000 has magic number D117, expected D118
            2    | 16               | the page at 0/100000 has invalid flags 0016
            2    | 04               | the page at 0/100000 has invalid flags 0004
            2    | 07               | the record at 0/100028 lies where the page continues another record
            4    | 02               | the page at 0/100000 has timeline 2, expected 1
            10   | 20               | the page at 0/100000 has address 0/200000, expected 0/100000
            24   | 2b               | the page at 0/100000 has system id 43, expected 42
            34   | 20               | the page at 0/100000 has segment size 2097152, expected 1048576
            37   | 10               | the page at 0/100000 has page size 4096, expected 8192
            40   | 17000000         | the record at 0/100028 has the invalid length 23
            40   | 0000c07f         | the record at 0/100028 has the invalid length 2143289344
            48   | 2800100000000000 | the record at 0/100028 links back to 0/100028, which is not the record before it
            57   | 64               | the record at 0/100028 has the invalid resource manager 100
            500  | 01               | the record at 0/100028 has a wrong checksum
            8194 | 04               | the record at 0/100028 lacks 1877 bytes, but the page at 0/102000 offers 1877
            8208 | 0100             | the record at 0/100028 lacks 1877 bytes, but the page at 0/102000 offers 1
            """)
    void aWrongFieldIsNamed(int offset, String hex, String reason) {
        writeOneRecordOverTwoPages();

        log.overwrite(SEGMENT + offset, HexFormat.of().parseHex(hex));

        assertThat(reasonAfter(0)).isEqualTo(reason);
    }

    @Test
    void aRecordMustLinkToTheOneJustRead() {
        long second = log.append(new byte[8]);
        log.log.flush(log.append(new byte[8]));

        log.overwrite(second + 8, new byte[] {0x20});

        assertThat(reasonAfter(1)).endsWith("links back to 0/100020, which is not the record before it");
    }

    @Test
    void aSegmentMayBeShortOrMissing() throws IOException {
        writeOneRecordOverTwoPages();

        Files.write(log.file(1), Arrays.copyOf(Files.readAllBytes(log.file(1)), 9000));
        assertThat(reasonAfter(0)).isEqualTo("the segment is too short to hold the page at 0/102000");

        Files.delete(log.file(1));
        assertThat(reasonAfter(0)).isEqualTo("the segment is missing");
    }

    /** The checksum is right, so only a writer with a bug could have made these. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fe01                                                | ends in the middle of its list of parts
            ff05 0000                                           | lists 5 bytes of parts, and has 2
            21                                                  | has the invalid block id 33
            01000000 000000000000000000000000 00000000 01800000 | has the invalid block id 1
            00000100                                            | has 1 bytes of data for block 0, against its flags
            00800000 00000000                                   | names no relation for block 0
            00100000 0010 0000 00                               | has an image of 4096 bytes with a hole of 4096 at 0
            """)
    void aBodyMustFollowItsGrammar(String hex, String fault) {
        writeOneRecordOverTwoPages();
        byte[] body = HexFormat.of().parseHex(hex.replace(" ", ""));
        byte[] record = ByteBuffer.allocate(RecordHeader.SIZE + body.length)
                .put(RecordHeader.SIZE, body)
                .array();
        RecordHeader header = new RecordHeader(record);
        header.initialize(record.length, 0, 200, 0);
        CRC32C sum = new CRC32C();
        sum.update(body);
        header.seal(0, sum);

        log.overwrite(FIRST, record);

        assertThat(reasonAfter(0)).isEqualTo("the record at 0/100028 " + fault);
    }
}
