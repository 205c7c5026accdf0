package dev.miniwal.engine.spi.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFilesTest {
    private static final String TEXT = "one\ncafé 𝄞\n";

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void everyMarkAndLineEndGivesTheSameText(String charset) {
        for (String lineEnd : List.of("\n", "\r\n", "\r", "\r\r\n")) {
            byte[] saved = ("\uFEFF" + TEXT.replace("\n", lineEnd)).getBytes(Charset.forName(charset));
            assertThat(TextFiles.decode(saved)).isEqualTo(TEXT);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void theMarkMayBeMissing(String charset) {
        assertThat(TextFiles.decode(TEXT.getBytes(Charset.forName(charset)))).isEqualTo(TEXT);
    }

    @Test
    void aLegacyCodePageIsRefusedByLine() {
        assertThatThrownBy(() -> TextFiles.decode("one\r\ncafé\r\n".getBytes(ISO_8859_1)))
                .hasMessage("line 2 is not valid UTF-8; save the file as UTF-8");
    }

    @Test
    void anEmptyFileIsEmptyText() {
        assertThat(TextFiles.decode(new byte[0])).isEmpty();
    }
}
