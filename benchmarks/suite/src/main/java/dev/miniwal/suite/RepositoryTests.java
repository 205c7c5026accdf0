package dev.miniwal.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.miniwal.spring.AutoConfigureMiniwal;
import jakarta.persistence.EntityManager;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;

/** Each test stores two customers with five purchases each, asks something, and is rolled back. */
@DataJpaTest(
        showSql = false,
        properties = {"spring.test.database.replace=none", "spring.jpa.hibernate.ddl-auto=create-drop"})
class RepositoryTests {
    private static final int REPEATS = 40;

    private final Purchases purchases;
    private final EntityManager entities;

    @AutoConfigureMiniwal
    static class OnMiniwal extends RepositoryTests {
        @Autowired
        OnMiniwal(Purchases purchases, EntityManager entities) {
            super(purchases, entities);
        }
    }

    @Autowired
    RepositoryTests(Purchases purchases, EntityManager entities) {
        this.purchases = purchases;
        this.entities = entities;
    }

    @BeforeEach
    void shop() {
        for (String name : new String[] {"first", "second"}) {
            Customer customer = new Customer();
            customer.name = name;
            entities.persist(customer);
            for (int price = 1; price <= 5; price++) {
                Purchase purchase = new Purchase();
                purchase.customer = customer;
                purchase.price = price;
                purchases.save(purchase);
            }
        }
        entities.flush();
        entities.clear();
    }

    @RepeatedTest(REPEATS)
    void join() {
        assertEquals(5, purchases.findByCustomerName("first").size());
    }

    @RepeatedTest(REPEATS)
    void page() {
        assertEquals(
                4, purchases.findAll(PageRequest.of(1, 3, Sort.by("price"))).getTotalPages());
    }

    @RepeatedTest(REPEATS)
    void sum() {
        assertEquals(30, purchases.turnover());
    }

    @RepeatedTest(REPEATS)
    void update() {
        assertEquals(10, purchases.doublePrices());
        assertEquals(60, purchases.turnover());
    }

    @RepeatedTest(REPEATS)
    void delete() {
        assertEquals(4, purchases.deleteByPriceLessThan(3));
        assertEquals(6, purchases.count());
    }
}
