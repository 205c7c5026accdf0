package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Promises;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;

/** ShopTest's check, on the code from before the outbox. To read its failure: mvn test -Dtest='DualWriteTest$Buggy' */
class DualWriteTest {
    static class Buggy extends ShopTest {
        @Override
        @CrashTest(check = "theBrokerHearsOfEveryOrder")
        void placeAndRelay(Promises<String> promises) {
            promises.make(
                    "ink",
                    () -> shop.placeAndPublish(
                            "ink", message -> promises.effect("publish " + message, () -> published.add(message))));
        }
    }

    @Test
    void isCaught() {
        var failures = EngineTestKit.engine("junit-jupiter")
                .selectors(DiscoverySelectors.selectClass(Buggy.class))
                .execute()
                .allEvents()
                .failed();

        assertThat(failures.map(event -> event.getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .orElseThrow()
                        .getMessage()))
                .singleElement()
                .asString()
                .contains("theBrokerHearsOfEveryOrder failed when the power was cut");
    }
}
