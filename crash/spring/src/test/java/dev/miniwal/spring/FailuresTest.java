package dev.miniwal.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.junit.CrashTest;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Runs test classes that must fail. */
class FailuresTest {
    private static String failureOf(Class<?> tests) {
        return EngineTestKit.engine("junit-jupiter")
                .selectors(DiscoverySelectors.selectClass(tests))
                .execute()
                .allEvents()
                .failed()
                .stream()
                .map(event -> event.getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .orElseThrow()
                        .getMessage())
                .findFirst()
                .orElse("none failed");
    }

    @DataJpaTest(showSql = false)
    @AutoConfigureMiniwal
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    static class TwoCommits {
        @Autowired
        Notes notes;

        @CrashTest(check = "bothOrNeither")
        void save() {
            notes.save(new Note("debit"));
            notes.save(new Note("credit"));
        }

        void bothOrNeither() {
            assertThat(notes.count()).isIn(1L, 3L);
        }
    }

    @Test
    void aCheckSeesEachCrashStateThroughTheContextsPool() {
        assertThat(failureOf(TwoCommits.class)).contains("bothOrNeither failed when the power was cut");
    }

    @SpringJUnitConfig
    @AutoConfigureMiniwal
    static class OwnSource {
        @Configuration
        static class Beans {
            @Bean
            DataSource source() {
                return new DriverManagerDataSource("jdbc:miniwal:mem:elsewhere");
            }
        }

        @Test
        void wouldCommitElsewhere() {}
    }

    @Test
    void aDataSourceThatLeadsElsewhereIsRefused() {
        assertThat(failureOf(OwnSource.class)).contains("no DataSource of the context is made from that");
    }
}
