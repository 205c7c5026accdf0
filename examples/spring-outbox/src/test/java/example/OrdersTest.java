package example;

import dev.miniwal.spring.AutoConfigureMiniwal;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

@DataJpaTest(showSql = false)
@AutoConfigureMiniwal
class OrdersTest extends OrdersContract {}
