package dev.miniwal.wal.spi.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.wal.Lsn;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogLayoutTest {
    @ParameterizedTest
    @CsvSource({
        "16, 0/1000028, 000000010000000000000001",
        "16, 0/FF000000, 0000000100000000000000FF",
        "16, 1/0, 000000010000000100000000",
        "1, 2/FFF00000, 000000010000000200000FFF",
        "1024, A/C0000000, 000000010000000A00000003"
    })
    void segmentsAreNamedAsInPostgres(int megabytes, String position, String name) {
        LogLayout layout = new LogLayout(megabytes << 20);
        long segment = layout.segmentOf(Lsn.parse(position).value());

        assertThat(layout.fileName(1, segment)).isEqualTo(name);
        assertThat(layout.segmentOf(name)).isEqualTo(segment);
    }

    @Test
    void onlySegmentsOfTheTimelineAreTakenFromAListing() {
        LogIdentity identity = new LogIdentity(1, 1, new LogLayout(16 << 20));

        assertThat(identity.segmentsAmong(List.of(
                        ".DS_Store",
                        "000000010000000000000002",
                        "000000010000000000000100",
                        "000000020000000000000003",
                        "00000001000000000000000a",
                        "xlogtemp.1")))
                .containsExactly(2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "16", "0/", "0/123456789", "x/1", "-1/0"})
    void textThatIsNoLsnIsRefused(String text) {
        assertThatThrownBy(() -> Lsn.parse(text)).hasMessageContaining("is not an LSN");
    }
}
