package dev.miniwal.testkit.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.jdbc.Driver;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class NamedMachineTest {
    @Test
    void aUrlsMachineCanBeCrashed() throws SQLException {
        Connection before = DriverManager.getConnection("jdbc:miniwal:mem:shop");
        before.createStatement().execute("create table notes as select 'kept' as note");

        Machine.named("shop").cutPower();
        assertThatThrownBy(() -> DriverManager.getConnection("jdbc:miniwal:mem:shop"))
                .hasFieldOrPropertyWithValue("SQLState", "57P03");
        Machine.named("shop").recover();

        assertThat(before.isValid(10)).isFalse();
        ResultSet rows = DriverManager.getConnection("jdbc:miniwal:mem:shop")
                .createStatement()
                .executeQuery("table notes");
        assertThat(rows.next()).isTrue();
        Driver.drop("shop");
        assertThatThrownBy(() -> Machine.named("shop"))
                .hasMessageContaining("nothing has connected to jdbc:miniwal:mem:shop");
    }
}
