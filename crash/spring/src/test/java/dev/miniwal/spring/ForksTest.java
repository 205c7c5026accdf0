package dev.miniwal.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.Commit;
import org.springframework.test.context.jdbc.Sql;

/** Spring's annotation comes first here, so its extension is ahead of the kit's. */
@DataJpaTest(showSql = false)
@AutoConfigureMiniwal
class ForksTest {
    @Autowired
    Notes notes;

    @BeforeAll
    static void forAllTests(@Autowired JdbcTemplate jdbc) {
        jdbc.update("insert into note values (-2, 'class')");
    }

    @RepeatedTest(2)
    @Commit
    @Sql(statements = "insert into note values (-3, 'script')")
    void aTestMayCommit() {
        notes.save(new Note("mine"));

        assertThat(notes.findAll())
                .extracting(note -> note.text)
                .containsExactlyInAnyOrder("migrated", "class", "script", "mine");
    }

    /** Hibernate would come upon its own ids again if the sequence started afresh. */
    @RepeatedTest(3)
    void idsStayUniqueThoughHibernateKeepsABlockOfThem() {
        notes.saveAllAndFlush(Stream.generate(() -> new Note("many")).limit(120).toList());

        assertThat(notes.count()).isEqualTo(122);
    }

    @Nested
    class Inner {
        @Test
        void startsWhereTheOuterClassDoes() {
            assertThat(notes.count()).isEqualTo(2);
        }
    }
}
