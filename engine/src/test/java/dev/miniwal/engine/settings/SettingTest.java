package dev.miniwal.engine.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fsync                        | of                    | off
            fsync                        | TR                    | on
            fsync                        | 0                     | off
            synchronous_commit           | false                 | off
            synchronous_commit           | Remote_Write          | remote_write
            max_wal_size                 | 2048                  | 2GB
            max_wal_size                 | 1.5GB                 | 1536MB
            max_wal_size                 | 30.1 GB               | 30822MB
            max_wal_size                 | 0x40                  | 64MB
            max_wal_size                 | 0100                  | 64MB
            max_wal_size                 | 1e2                   | 100MB
            wal_buffers                  | 100kB                 | 96kB
            wal_buffers                  | -1                    | -1
            wal_keep_size                | 0GB                   | 0
            checkpoint_timeout           | 0.5h                  | 30min
            wal_writer_delay             | 1500us                | 2ms
            commit_delay                 | 1000                  | 1000
            checkpoint_completion_target | .50                   | 0.5
            disable_safeguards           | clear_tail,RECORD_CRC | record_crc, clear_tail
            """)
    void readsAndShowsValues(String name, String text, String shown) {
        assertThat(reshow(Setting.find(name, EngineSettings.ALL), text)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fsync                        | o          | Write on or off.
            max_wal_size                 | 64mb       | Did you mean "64MB"?
            max_wal_size                 | 1 GiB      | Did you mean "1GB"?
            max_wal_size                 | 64M        | Did you mean "64MB"?
            max_wal_size                 | 5min       | The units are B, kB, MB, GB, TB.
            max_wal_size                 | 089        | octal
            max_wal_size                 | 1e999      | too large
            checkpoint_timeout           | 5m         | Did you mean "5min"?
            checkpoint_timeout           | 10s        | The range is 30s to 1d.
            commit_delay                 | 1ms        | with no unit
            checkpoint_completion_target | 0,5        | with a point
            checkpoint_completion_target | NaN        | is not a number
            checkpoint_completion_target | 1.1        | The range is 0 to 1.
            wal_sync_method              | fdatasink  | Did you mean "fdatasync"?
            disable_safeguards           | clear_tale | Did you mean "clear_tail"?
            """)
    void refusesBadValuesWithAdvice(String name, String text, String advice) {
        assertThatThrownBy(() -> Setting.find(name, EngineSettings.ALL).parse(text))
                .isInstanceOf(SettingException.class)
                .hasMessageContainingAll(name, text, advice);
    }

    @Test
    void valuesAreTyped() {
        assertThat(EngineSettings.WAL_BUFFERS.parse("16")).isEqualTo(16 * 8192);
        assertThat(EngineSettings.COMMIT_DELAY.parse("250")).isEqualTo(Duration.ofNanos(250_000));
        assertThat(EngineSettings.CHECKPOINT_TIMEOUT.defaultValue()).isEqualTo(Duration.ofMinutes(5));
        assertThat(Unit.BYTES.parse("256MB")).isEqualTo(256 << 20);
    }

    private static <T> String reshow(Setting<T> setting, String text) {
        return setting.show(setting.parse(text));
    }
}
