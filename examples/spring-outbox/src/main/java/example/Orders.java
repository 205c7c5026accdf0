package example;

import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

public interface Orders extends JpaRepository<Order, Long> {
    Page<Order> findByQuantityGreaterThan(int quantity, Pageable page);

    @Modifying
    @Query("delete from Order o where o.item like ?1")
    int cancelAll(String pattern);
}
