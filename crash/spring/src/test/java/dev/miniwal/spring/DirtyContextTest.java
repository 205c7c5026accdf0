package dev.miniwal.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.junit.Machine;
import dev.miniwal.testkit.junit.Simulated;
import javax.sql.DataSource;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

@Simulated(settings = "work_mem=1MB")
@SpringJUnitConfig
@AutoConfigureMiniwal
@DirtiesContext(classMode = DirtiesContext.ClassMode.AFTER_EACH_TEST_METHOD)
class DirtyContextTest {
    @Configuration
    static class Beans {
        @Bean
        DataSource source(Environment properties) {
            DataSource source =
                    new DriverManagerDataSource(properties.getRequiredProperty("spring.datasource.url"), "app", "");
            new JdbcTemplate(source).execute("create table t (n int)");
            return source;
        }
    }

    @RepeatedTest(2)
    void eachNewContextReachesItsTestsMachine(@Autowired ApplicationContext context, Machine machine) {
        new JdbcTemplate(context.getBean(DataSource.class)).update("insert into t values (1)");

        assertThat(machine.database().connect().query("table t")).hasSize(1);
        assertThat(machine.database().engine().settings().show("work_mem")).isEqualTo("1MB");
    }
}
