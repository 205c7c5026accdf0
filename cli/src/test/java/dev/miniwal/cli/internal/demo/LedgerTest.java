package dev.miniwal.cli.internal.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.cli.internal.demo.Ledger.Audit;
import dev.miniwal.engine.Engine;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The demo and the kill test are worth only as much as this audit. */
class LedgerTest {
    @Test
    void theAuditSeesEveryKindOfFault(@TempDir Path directory) {
        Ledger ledger = new Ledger();
        try (Engine engine = ledger.engine(directory, Map.of()).open()) {
            engine.commit(ledger.transfer(1, 0, 1, 10));
            assertThat(ledger.audit(List.of(1L)).passed()).isTrue();
            assertThat(ledger.audit(List.of())).isEqualTo(new Audit(0, 0, 1, 0));
            assertThat(ledger.audit(List.of(1L, 2L)))
                    .isEqualTo(new Audit(1, 0, 0, 0))
                    .returns(false, Audit::passed);

            engine.commit(ledger.transfer(1, 0, 1, 10));
            assertThat(ledger.audit(List.of(1L)))
                    .isEqualTo(new Audit(0, 1, 0, 0))
                    .returns(false, Audit::passed);

            engine.commit(ledger.transfer(2, 0, 1, 7)[0]);
            assertThat(ledger.audit(List.of(1L, 2L))).isEqualTo(new Audit(0, 2, 0, -7));
        }
    }
}
