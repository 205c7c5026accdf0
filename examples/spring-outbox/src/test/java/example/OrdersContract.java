package example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.transaction.annotation.Transactional;

/** Ordinary repository tests, which know nothing of the database under them. */
@Transactional
abstract class OrdersContract {
    @Autowired
    Orders orders;

    @Test
    void pagesThroughLargeOrders() {
        orders.saveAll(
                List.of(new Order("ink", 1), new Order("pens", 20), new Order("clips", 500), new Order("pads", 9)));

        Page<Order> page = orders.findByQuantityGreaterThan(5, PageRequest.of(0, 2, Sort.by("quantity")));

        assertThat(page.getTotalElements()).isEqualTo(3);
        assertThat(page).extracting(Order::item).containsExactly("pads", "pens");
    }

    @Test
    void cancelsInBulk() {
        orders.saveAll(List.of(new Order("ink", 1), new Order("pens", 20), new Order("pads", 9)));

        assertThat(orders.cancelAll("p%")).isEqualTo(2);
        assertThat(orders.count()).isOne();
    }

    @Test
    void refusesAnOrderOfNothing() {
        assertThatThrownBy(() -> orders.saveAndFlush(new Order("ink", 0)))
                .isInstanceOf(DataIntegrityViolationException.class);
    }
}
