package example;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;

public interface Outbox extends JpaRepository<OutboxMessage, Long> {
    List<OutboxMessage> findAllByOrderById();
}
