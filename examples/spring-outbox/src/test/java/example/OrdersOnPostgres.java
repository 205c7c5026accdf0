package example;

import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

/** Runs if POSTGRES_URL is set: see the POM. */
@DataJpaTest(
        showSql = false,
        properties = {"spring.datasource.url=${POSTGRES_URL}", "spring.test.database.replace=none"})
class OrdersOnPostgres extends OrdersContract {}
