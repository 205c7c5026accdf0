package dev.miniwal.testkit.spi.step;

import dev.miniwal.testkit.spi.stage.Stage;
import java.util.List;

/** One line of a scenario. Its {@code toString} is that line, which {@link Grammar} reads back as an equal step. */
public interface Step {
    /**
     * Returns the lines that the step prints.
     *
     * @throws Failure if it did not do what it says
     */
    List<String> perform(Stage stage);

    /** A step that prints nothing. */
    interface Silent extends Step {
        void run(Stage stage);

        @Override
        default List<String> perform(Stage stage) {
            run(stage);
            return List.of();
        }
    }
}
