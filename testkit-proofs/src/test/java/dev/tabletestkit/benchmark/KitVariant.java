package dev.tabletestkit.benchmark;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;

import dev.tabletestkit.TableKit;
import java.util.List;
import org.apache.flink.table.api.Table;
import org.apache.flink.types.Row;

/** The kit's variant of a test. It asserts the rows that plain Flink produced. */
final class KitVariant {

    private KitVariant() {}

    static void runWorkload(Workload workload, List<List<Row>> expected) {
        runWorkload(TableKit.builder(), workload, expected);
    }

    static void runWorkload(TableKit.Builder builder, Workload workload, List<List<Row>> expected) {
        try (TableKit kit = builder.build()) {
            if (workload.shape() != Workload.Shape.SCRIPT) {
                assertRows(prepareQuery(kit, workload), expected);
                return;
            }
            kit.executeScript(workload.toScript());
            kit.table("orders").add(toArray(workload.orders()));
            for (int i = 0; i < expected.size(); i++) {
                assertThat(kit.output("sink" + i))
                        .rows()
                        .containsExactlyInAnyOrder(toArray(expected.get(i)));
            }
        }
    }

    static Table prepareQuery(TableKit kit, Workload workload) {
        createTables(kit, workload);
        return kit.env().sqlQuery(workload.queries().get(0));
    }

    static void createTables(TableKit kit, Workload workload) {
        kit.createTable("orders", Workload.ORDERS).add(toArray(workload.orders()));
        if (workload.shape() == Workload.Shape.JOIN) {
            kit.createTable("products", Workload.PRODUCTS).add(toArray(Workload.createProducts()));
        }
    }

    static void assertRows(Table table, List<List<Row>> expected) {
        assertThat(table).rows().containsExactlyInAnyOrder(toArray(expected.get(0)));
    }

    static Row[] toArray(List<Row> rows) {
        return rows.toArray(Row[]::new);
    }
}
