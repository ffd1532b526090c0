package dev.tabletestkit.examples.races;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.FlinkTableTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;

@FlinkTableTest(config = "table.exec.sink.require-on-conflict=false")
class ParallelJobTest {
    @Test
    @FlinkTableTest(parallelism = 4)
    void rowsOfOneCustomerKeepTheirOrder(TableKit kit) {
        FixtureTable orders = kit.createTable("orders", "customer STRING, status STRING");
        orders.partitionedBy("customer")
                .add(insert("ann", "paid"), insert("bob", "paid"), insert("ann", "shipped"));

        assertThat(
                        kit.env()
                                .sqlQuery(
                                        "SELECT customer, LAST_VALUE(status) FROM orders GROUP BY customer"))
                .isIndependentOfParallelism()
                .rows()
                .containsExactlyInAnyOrder(rowOf("ann", "shipped"), rowOf("bob", "paid"));
    }

    @Test
    void theReadmeShowsARaceOnTwoRows(TableKit kit, TableEnvironment env) throws IOException {
        kit.createTable("orders", "id INT, status STRING")
                .add(insert(1, "paid"), insert(1, "shipped"));
        Table latest =
                env.sqlQuery("SELECT id, LAST_VALUE(status) AS status FROM orders GROUP BY id");

        String message =
                catchThrowable(
                                () -> {
                                    assertThat(latest).isIndependentOfParallelism();
                                })
                        .getMessage();

        assertThat(Files.readString(Path.of("../README.md")))
                .contains(
                        message.substring(
                                message.indexOf("     | id"),
                                message.indexOf("\n\nResult in order")));
    }

    @Test
    void aCrashSendsAPaymentTwice(TableKit kit) {
        FixtureTable payments = kit.createTable("payments", "id INT");
        kit.executeScript(
                "CREATE TABLE ledger (id INT) WITH ('connector' = 'kafka', 'format' = 'json'); INSERT INTO ledger SELECT * FROM payments");

        payments.add(insert(1));
        kit.checkpoint();
        payments.add(insert(2));
        kit.crash();

        assertThat(kit.output("ledger")).containsExactly(insert(1), insert(2), insert(2));
    }

    @Test
    void manualShowsActualRaceMessage(TableKit kit) throws IOException {
        Races.orderChangesItsCustomer(kit, "NONE");

        String message =
                catchThrowable(() -> assertThat(kit.output("result")).isIndependentOfParallelism())
                        .getMessage();

        assertThat(Files.readString(Path.of("../docs/parallelism.md")))
                .contains(message.substring(0, message.indexOf("\n\nResult in order")));
    }
}
