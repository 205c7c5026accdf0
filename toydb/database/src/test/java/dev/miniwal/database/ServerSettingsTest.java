package dev.miniwal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.spi.ServerSettings;
import org.junit.jupiter.api.Test;

class ServerSettingsTest extends WithDatabase {
    @Test
    void aDirectoryThatNamesAServersLimitOpensWithoutAServer() {
        run("alter system set max_connections = 7");
        close();
        open();

        assertThat(database.engine().settings().get(ServerSettings.MAX_CONNECTIONS))
                .isEqualTo(7);
    }
}
