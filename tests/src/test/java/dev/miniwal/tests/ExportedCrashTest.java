package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.Transaction;
import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.wal.OutcomeUnknownException;
import dev.miniwal.wal.host.Environment;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportedCrashTest {
    @Test
    void pgWaldumpReadsWhatASimulatedPowerCutLeft(@TempDir Path real) throws IOException {
        SimDisk disk = SimDisk.create(1);
        Engine engine = Engine.builder(disk.root())
                .environment(Environment.seeded(1))
                .segmentMegabytes(1)
                .open();
        Transaction transaction = engine.newTransaction();
        transaction.emitMessage(true, "kept", new byte[1]);
        transaction.commit();
        transaction.emitMessage(true, "lost", new byte[1]);
        disk.inject(When.sync("pg_wal/*"), Fault.powerCut(Survival.NOTHING));
        assertThatThrownBy(transaction::commit).isInstanceOf(OutcomeUnknownException.class);
        engine.abandon();

        disk.exportTo(disk.root(), real);

        Program.Outcome dump = Postgres.release(18)
                .program("pg_waldump")
                .with("-p", real.resolve("pg_wal"), "000000010000000000000001")
                .run();
        assertThat(dump.out())
                .hasLineCount(3)
                .contains("prefix \"kept\"", "COMMIT")
                .doesNotContain("prefix \"lost\"");
    }
}
