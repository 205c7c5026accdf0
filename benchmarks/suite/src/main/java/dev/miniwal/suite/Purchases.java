package dev.miniwal.suite;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

public interface Purchases extends JpaRepository<Purchase, Long> {
    List<Purchase> findByCustomerName(String name);

    long deleteByPriceLessThan(int price);

    @Query("select sum(price) from Purchase")
    long turnover();

    @Modifying
    @Query("update Purchase set price = 2 * price")
    int doublePrices();
}
