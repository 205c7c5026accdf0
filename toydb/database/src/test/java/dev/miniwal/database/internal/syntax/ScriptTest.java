package dev.miniwal.database.internal.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ScriptTest {
    @Test
    void splitsOutsideQuotesAndComments() {
        assertThat(Script.split("\uFEFF select ';' -- ;\r\n;; /* ; /* ; */ */ select $a$;$a$, E'\\';', \";\""))
                .containsExactly(
                        new Script.Piece("select ';'", 2), new Script.Piece("select $a$;$a$, E'\\';', \";\"", 38));
    }

    @Test
    void knowsWhenMoreMustBeTyped() {
        assertThat(List.of("", " -- note", "select 1;", "select 1; /* note */")).allMatch(Script::isComplete);
        assertThat(List.of("select 1", "select ';", "select 1; /* ;", "select $$;", "a; b"))
                .noneMatch(Script::isComplete);
    }
}
