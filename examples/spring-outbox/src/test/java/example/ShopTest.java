package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.spring.AutoConfigureMiniwal;
import dev.miniwal.testkit.junit.CrashTest;
import dev.miniwal.testkit.junit.Machine;
import dev.miniwal.testkit.junit.Promises;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
@AutoConfigureMiniwal
class ShopTest {
    @Autowired
    Shop shop;

    @Autowired
    Orders orders;

    final List<String> published = new CopyOnWriteArrayList<>();

    @Test
    void anOrderSurvivesAPowerCut(Machine machine) {
        shop.place("ink");

        machine.cutPower();
        machine.recover();

        assertThat(orders.count()).isOne();
    }

    @CrashTest(check = "theBrokerHearsOfEveryOrder")
    void placeAndRelay(Promises<String> promises) {
        promises.make("ink", () -> shop.place("ink"));
        shop.relay(message -> promises.effect("publish " + message, () -> published.add(message)));
    }

    void theBrokerHearsOfEveryOrder(Promises<String> promises) {
        List<String> heard = new CopyOnWriteArrayList<>(published);
        shop.relay(heard::add); // as the service does when it starts again

        List<String> items = orders.findAll().stream().map(Order::item).toList();
        assertThat(items).containsAll(promises.made());
        assertThat(Set.copyOf(heard)).isEqualTo(Set.copyOf(items));
    }
}
