package dev.miniwal.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Machine;
import dev.miniwal.testkit.junit.Promises;
import java.util.List;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

@AutoConfigureMiniwal
@DataJpaTest(showSql = false)
@Transactional(propagation = Propagation.NOT_SUPPORTED)
class CrashesTest {
    @Autowired
    Notes notes;

    @Test
    void thePoolGoesOnAfterAPowerCut(Machine machine) {
        notes.save(new Note("kept"));

        machine.cutPower();
        machine.recover();

        assertThat(notes.findAll()).extracting(note -> note.text).containsExactlyInAnyOrder("migrated", "kept");
    }

    @RepeatedTest(2)
    void aTestMayLeaveItsMachineDown(Machine machine) {
        assertThat(notes.count()).isOne();

        machine.kill();

        assertThatThrownBy(() -> notes.save(new Note("lost"))).isInstanceOf(RuntimeException.class);
    }

    @CrashTest(check = "nothingPromisedIsLost")
    void save(Promises<String> promises) {
        for (String text : List.of("one", "two")) {
            promises.make(text, () -> notes.save(new Note(text)));
        }
    }

    void nothingPromisedIsLost(Promises<String> promises) {
        assertThat(notes.findAll().stream().map(note -> note.text).filter(text -> !text.equals("migrated")))
                .containsAll(promises.made())
                .isSubsetOf(promises.attempted());
    }
}
