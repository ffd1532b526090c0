package dev.tabletestkit.examples.assertions;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.FlinkTableTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.table.api.Table;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Compares the failure messages in the manual with the actual ones. */
@FlinkTableTest
class DocumentedFailuresTest {

    private static void assertShownIn(String page, ThrowingCallable check) throws IOException {
        String message = catchThrowableOfType(AssertionError.class, check).getMessage();
        String manual = Files.readString(Path.of("..", "docs", page)).replace("\r\n", "\n");

        assertThat(manual)
                .withFailMessage("%s should show:%n%s", page, message)
                .contains("```text\n" + message + "\n```");
    }

    private static Table orders(TableKit kit) {
        return kit.createTable("orders", "username STRING, price DOUBLE")
                .add(insert("ann", 80), insert("ann", 100))
                .asTable();
    }

    @Test
    void aWrongValue(TableKit kit) throws IOException {
        Table means =
                orders(kit)
                        .groupBy($("username"))
                        .select($("username"), $("price").avg().as("mean"));

        assertShownIn(
                "assertions.md",
                () ->
                        assertThat(means)
                                .changelog()
                                .containsExactly(
                                        insert("ann", 80),
                                        updateBefore("ann", 80),
                                        updateAfter("ann", 95)));
    }

    @Test
    void theTypeOfALiteral(TableKit kit) throws IOException {
        Table online = orders(kit).addColumns(lit("Online").as("source"));

        assertShownIn("assertions.md", () -> assertThat(online).hasColumn("source", "VARCHAR(6)"));
    }

    @Test
    void aLateRow(TableKit kit) throws IOException {
        kit.createTable("sales", "ts TIMESTAMP(0), amount INT, WATERMARK FOR ts AS ts")
                .add(insert("2026-03-01 10:01:20", 5), insert("2026-03-01 10:00:50", 12));
        Table revenue =
                kit.env()
                        .sqlQuery(
                                """
                                SELECT window_start, SUM(amount) AS revenue
                                FROM TABLE(TUMBLE(TABLE sales, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
                                GROUP BY window_start, window_end
                                """);

        assertShownIn(
                "assertions.md",
                () ->
                        assertThat(revenue)
                                .rows()
                                .containsExactly(
                                        rowOf("2026-03-01 10:00:00", 12),
                                        rowOf("2026-03-01 10:01:00", 5)));
    }

    @Test
    void anOrderDependence(TableKit kit) throws IOException {
        kit.createTable("shop", "id INT, status STRING")
                .add(insert(1, "placed"), insert(2, "placed"), insert(1, "paid"));
        kit.createTable("warehouse", "id INT, status STRING")
                .add(insert(1, "shipped"), insert(3, "stocked"));
        Table latest =
                kit.env()
                        .sqlQuery(
                                """
                                SELECT id, LAST_VALUE(status) AS status
                                FROM (SELECT * FROM shop UNION ALL SELECT * FROM warehouse)
                                GROUP BY id
                                """);

        assertShownIn("replay-checks.md", () -> assertThat(latest).isIndependentOfArrivalOrder());
    }
}
