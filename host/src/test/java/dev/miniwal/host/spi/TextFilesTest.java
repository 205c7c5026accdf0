package dev.miniwal.host.spi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFilesTest {
    private static final String TEXT = "one\r\ncafé 𝄞\r\uFEFF\n";

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aMarkSaysTheEncodingAndNothingElseChanges(String charset) {
        assertThat(TextFiles.decode(("\uFEFF" + TEXT).getBytes(Charset.forName(charset)), "f"))
                .isEqualTo(TEXT);
    }

    @Test
    void withNoMarkItIsUtf8() {
        assertThat(TextFiles.decode(TEXT.getBytes(UTF_8), "f")).isEqualTo(TEXT);
        assertThat(TextFiles.decode(new byte[0], "f")).isEmpty();
    }

    @Test
    void aLegacyCodePageIsRefusedByFileAndLine() {
        assertThatThrownBy(() -> TextFiles.decode("one\r\ncafé\r\n".getBytes(ISO_8859_1), "old.sql"))
                .hasMessage("old.sql: line 2 is not valid UTF-8; save the file as UTF-8");
    }
}
