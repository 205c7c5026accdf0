package dev.miniwal.spring;

import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.test.context.jdbc.Sql;
import org.springframework.test.annotation.Commit;
import org.springframework.test.annotation.DirtiesContext;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Nested;
import org.springframework.data.jpa.repository.JpaRepository;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.GeneratedValue;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.TestExecutionResult;
import dev.miniwal.testkit.junit.Machine;
import dev.miniwal.testkit.junit.Promises;
import dev.miniwal.testkit.junit.CrashTest;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.SpringBootConfiguration;

/** Spring's annotation comes first here, so its extension is ahead of the kit's. */
@DataJpaTest(showSql = false)
@AutoConfigureMiniwal
class ForksTest {
@Autowired Notes notes;

@BeforeAll static void forAllTests(@Autowired JdbcTemplate jdbc) { jdbc.update("insert into note values (-2, 'class')"); }

@RepeatedTest(2) @Commit @Sql(statements = "insert into note values (-3, 'script')")
void aTestMayCommit() {
notes.save(new Note("mine"));

assertThat(notes.findAll()).extracting(note -> note.text).containsExactlyInAnyOrder("migrated", "class", "script", "mine");
}

/** Hibernate would come upon its own ids again if the sequence started afresh. */
@RepeatedTest(3)
void idsStayUniqueThoughHibernateKeepsABlockOfThem() {
notes.saveAllAndFlush(Stream.generate(() -> new Note("many")).limit(120).toList());

assertThat(notes.count()).isEqualTo(122);
}

@Nested class Inner {
@Test void startsWhereTheOuterClassDoes() { assertThat(notes.count()).isEqualTo(2); }
}
}
