package dev.miniwal.replication.spi.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.engine.settings.Setting;
import dev.miniwal.replication.spi.link.ConnInfo;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        east;                        false; 1; east
        east , WEST;                 false; 1; east|WEST
        2 (a, b, *);                 false; 2; a|b|*
        first 1("any", "a b");       false; 1; any|a b
        ANY 2 (a,b);                 true;  2; a|b
        """)
    void standbyNamesAreReadAsPostgresReadsThem(String text, boolean any, int count, String names) {
        assertThat(StandbyNames.parse(text)).isEqualTo(new StandbyNames(text, any, count, List.of(names.split("\\|"))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b", "a,", ",a", "0 (a)", "ANY (a)", "ANY 1 ()", "1 (a", "a-b", "99999999999 (a)"})
    void anyOtherListIsRefused(String text) {
        assertThatThrownBy(() -> ReplicationSettings.SYNCHRONOUS_STANDBY_NAMES.parse(text))
                .hasMessageContainingAll("synchronous_standby_names", "FIRST 2");
    }

    @Test
    void aConnectionStringMayQuoteAndEscape() {
        ConnInfo primary =
                ConnInfo.parse("host = db port=7 password='a \\'b\\' c' application_name=x\\ y sslmode=prefer");

        assertThat(List.of(primary.host(), primary.port(), primary.password(), primary.applicationName()))
                .isEqualTo(List.of("db", 7, "a 'b' c", "x y"));
    }

    @Test
    void thePasswordIsNeverShown() {
        Setting<Optional<ConnInfo>> setting = ReplicationSettings.PRIMARY_CONNINFO;

        assertThat(setting.show(setting.parse("password='se cret' host=db"))).isEqualTo("password=*** host=db");
        assertThatThrownBy(() -> setting.parse("password=secret hots=db"))
                .hasMessageNotContaining("secret")
                .hasMessageContaining("character 17");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "db",
                "hots=db",
                "port=0",
                "port=x",
                "password='open",
                "host=db sslmode=require",
                "postgresql://db"
            })
    void anyOtherIsRefused(String text) {
        assertThatThrownBy(() -> ReplicationSettings.PRIMARY_CONNINFO.parse(text))
                .hasMessageContainingAll("primary_conninfo", "host=127.0.0.1");
    }
}
