package dev.miniwal.testkit.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

@Simulated(sql = "create table orders (id int primary key)")
class StandbyTest {
    private static void order(DataSource source, int id) throws SQLException {
        try (Connection connection = source.getConnection()) {
            connection.createStatement().execute("insert into orders values (" + id + ")");
        }
    }

    private static int orders(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection()) {
            ResultSet rows = connection.createStatement().executeQuery("select count(*) from orders");
            rows.next();
            return rows.getInt(1);
        }
    }

    @Test
    void aFailoverLosesWhatTheStandbyHadNotReceived(Machine machine, DataSource source) throws SQLException {
        Standby standby = machine.standby();
        order(source, 1);
        standby.lag();
        order(source, 2);
        assertEquals(1, orders(standby.dataSource()));

        machine.failOver();

        assertEquals(1, orders(source));
    }

    @Test
    void aSynchronousStandbyLosesNothingAndThenIsAMachineLikeAnyOther(Machine machine, DataSource source)
            throws SQLException {
        machine.standby().makeSynchronous();
        order(source, 1);

        machine.failOver();
        order(source, 2);
        machine.cutPower();
        machine.recover();

        assertThat(orders(source)).isEqualTo(2);
    }

    @Test
    void itFollowsThroughACrashOfThePrimaryAndTakesNoWrite(Machine machine, DataSource source) throws SQLException {
        Standby standby = machine.standby();
        standby.lag();
        order(source, 1);
        machine.cutPower();
        machine.recover();

        standby.catchUp();

        assertThat(orders(standby.dataSource())).isEqualTo(1);
        assertThatThrownBy(() -> order(standby.dataSource(), 2))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        refusal -> assertThat(refusal.getSQLState()).isEqualTo("25006"));
    }

    @Test
    void aFailoverNeedsAStandby(Machine machine) {
        assertThatThrownBy(machine::failOver).hasMessageContaining("there is no standby");
    }
}
