package dev.miniwal.storage.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.When;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ManyTablesTest extends WithTable {
    private static final int TABLES = 450;

    private void createTables() {
        IntStream.range(0, TABLES)
                .forEach(i -> ann.on("t" + i).create().insert("key", "of " + i).commit());
    }

    @Test
    void filesThatWereClosedToMakeRoomAreSyncedFirst() {
        createTables();
        site.engine().checkpoint();
        site.cutPowerAndRecover(Survival.NOTHING);

        Client reader = site.connect();
        assertThat(IntStream.range(0, TABLES))
                .allSatisfy(i -> assertThat(reader.on("t" + i).get("key")).isEqualTo("of " + i));
    }

    @Test
    void aSyncThatFailsBeforeACloseStopsTheEngine() {
        site.disk.inject(When.sync("base/16390"), Fault.ioError());

        assertThatThrownBy(this::createTables).hasMessageContaining("could not sync \"/data/base/16390\"");
        assertThat(site.engine().isRunning()).isFalse();
    }
}
