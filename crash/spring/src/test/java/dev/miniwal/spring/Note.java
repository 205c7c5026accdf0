package dev.miniwal.spring;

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
@Entity class Note {
@Id @GeneratedValue Long id;

String text;

Note() {}

Note(String text) { this.text = text; }
}