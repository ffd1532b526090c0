package dev.tabletestkit.benchmark;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.apache.flink.table.api.Expressions.$;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.Message;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;

/** The test bodies for each of the kit's APIs. */
final class ApiUsages {
    private ApiUsages() {}

    public static class Shout extends ScalarFunction {
        public String eval(String text) {
            return text + "!";
        }
    }

    public record Order(
            long id, String customer, String product, int quantity, int price, LocalDateTime ts) {}

    /** The same code as plain Flink's, in the kit's environment. */
    static void runCollect(TableKit kit, Workload workload, List<List<Row>> expected)
            throws Exception {
        KitVariant.createTables(kit, workload);
        for (int i = 0; i < expected.size(); i++) {
            List<Row> rows =
                    PlainFlink.collectFinalRows(kit.env().sqlQuery(workload.queries().get(i)));
            if (!countRows(rows).equals(countRows(expected.get(i)))) {
                throw new AssertionError("The collected rows differ.");
            }
        }
    }

    private static Map<Row, Long> countRows(List<Row> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }

    static void runLaunch(TableKit kit, Workload workload, List<List<Row>> expected) {
        kit.given("orders").add(KitVariant.toArray(workload.orders()));
        if (workload.shape() == Workload.Shape.JOIN) {
            kit.given("products").add(KitVariant.toArray(Workload.createProducts()));
        }
        kit.launch(() -> {
            TableEnvironment env = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
            env.executeSql(
                    "CREATE TABLE orders ("
                            + Workload.ORDERS
                            + ") WITH ('connector' = 'kafka', 'format' = 'json')");
            env.executeSql(
                    "CREATE TABLE products ("
                            + Workload.PRODUCTS
                            + ") WITH ('connector' = 'kafka', 'format' = 'json')");
            for (int i = 0; i < workload.queries().size(); i++) {
                env.executeSql(
                        "CREATE TABLE sink"
                                + i
                                + " WITH ('connector' = 'print') AS "
                                + workload.queries().get(i));
            }
        });
        kit.endInput();
        for (int i = 0; i < expected.size(); i++) {
            assertThat(kit.output("sink" + i))
                    .rows()
                    .containsExactlyInAnyOrder(KitVariant.toArray(expected.get(i)));
        }
    }

    /** Makes the filter query call the function. Other query shapes only register it. */
    private static String withFunction(String query) {
        return query.replace("UPPER(", "shout(");
    }

    static List<List<Row>> runPlainWithFunction(Workload workload) throws Exception {
        TableEnvironment env =
                PlainFlink.createEnvironment(workload, RuntimeExecutionMode.STREAMING, 1);
        env.createTemporarySystemFunction("shout", Shout.class);
        List<List<Row>> results = new ArrayList<>();
        for (String query : workload.queries()) {
            results.add(PlainFlink.collectFinalRows(env.sqlQuery(withFunction(query))));
        }
        return results;
    }

    static void runWithFunction(TableKit kit, Workload workload, List<List<Row>> expected) {
        kit.env().createTemporarySystemFunction("shout", Shout.class);
        KitVariant.createTables(kit, workload);
        for (int i = 0; i < expected.size(); i++) {
            KitVariant.assertRows(
                    kit.env().sqlQuery(withFunction(workload.queries().get(i))),
                    expected.subList(i, i + 1));
        }
    }

    static void addObjects(TableKit kit, Workload workload, List<List<Row>> expected) {
        kit.createTable("orders", Workload.ORDERS)
                .addObjects(
                        workload.orders().stream()
                                .map(row ->
                                        new Order(
                                                row.getFieldAs(0),
                                                row.getFieldAs(1),
                                                row.getFieldAs(2),
                                                row.getFieldAs(3),
                                                row.getFieldAs(4),
                                                row.getFieldAs(5)))
                                .toArray());
        KitVariant.assertRows(kit.env().sqlQuery(workload.queries().get(0)), expected);
    }

    static void addTextTable(TableKit kit, Workload workload, List<List<Row>> expected) {
        kit.createTable("orders", Workload.ORDERS)
                .add(
                        ("|"
                                        + CsvInput.HEADER.strip()
                                        + "|\n|"
                                        + String.join("|\n|", workload.csvLines())
                                        + "|")
                                .replace(',', '|'));
        KitVariant.assertRows(kit.env().sqlQuery(workload.queries().get(0)), expected);
    }

    static void addMessages(TableKit kit, Workload workload, List<List<Row>> expected) {
        kit.executeScript(
                "CREATE TABLE orders ("
                        + Workload.ORDERS
                        + ") WITH ('connector' = 'kafka', 'format' = 'csv')");
        kit.table("orders")
                .addMessages(workload.csvLines().stream().map(Message::of).toArray(Message[]::new));
        KitVariant.assertRows(kit.env().sqlQuery(workload.queries().get(0)), expected);
    }

    private static Table queryTotals(TableEnvironment env) {
        return env.from("orders")
                .filter($("price").isGreater(10))
                .groupBy($("customer"))
                .select($("customer"), $("price").sum().as("total"));
    }

    static List<List<Row>> runPlainTableApi(Workload workload) throws Exception {
        return List.of(
                PlainFlink.collectFinalRows(
                        queryTotals(
                                PlainFlink.createEnvironment(
                                        workload, RuntimeExecutionMode.STREAMING, 1))));
    }

    static void runTableApi(TableKit kit, Workload workload, List<List<Row>> expected) {
        KitVariant.createTables(kit, workload);
        KitVariant.assertRows(queryTotals(kit.env()), expected);
    }

    static void addRowByRow(TableKit kit, Workload workload, List<List<Row>> expected) {
        FixtureTable orders = kit.createTable("orders", Workload.ORDERS);
        TableOutput output = kit.observe(workload.queries().get(0));
        workload.orders().forEach(orders::add);
        assertThat(output).rows().containsExactlyInAnyOrder(KitVariant.toArray(expected.get(0)));
    }

    static void failAssertion(TableKit kit, Workload workload, List<List<Row>> expected) {
        List<Row> wrong = new ArrayList<>(expected.get(0));
        Row changed = Row.copy(wrong.get(0));
        changed.setField(2, -1);
        wrong.set(0, changed);
        assertThatThrownBy(() ->
                        KitVariant.assertRows(
                                KitVariant.prepareQuery(kit, workload), List.of(wrong)))
                .hasMessageContaining("expected -1");
    }

    static void crashHalfway(TableKit kit, Workload workload, List<List<Row>> expected) {
        runWithMidpointAction(
                kit,
                workload,
                expected,
                (liveKit, job) -> {
                    liveKit.checkpoint();
                    liveKit.crash();
                    assertThat(liveKit.state().entries()).isPositive();
                });
    }

    static void upgradeHalfway(TableKit kit, Workload workload, List<List<Row>> expected) {
        runWithMidpointAction(
                kit,
                workload,
                expected,
                (liveKit, job) -> liveKit.upgrade(next -> next.executeScript(job)));
    }

    /** Applies {@code action} to a running job after half of its rows. */
    private static void runWithMidpointAction(
            TableKit kit,
            Workload workload,
            List<List<Row>> expected,
            BiConsumer<TableKit, String> action) {
        String job =
                "CREATE TABLE totals (name STRING PRIMARY KEY NOT ENFORCED, v INT, n BIGINT); INSERT INTO totals SELECT name, CAST(v AS INT), n FROM ("
                        + workload.queries().get(0)
                        + ")";
        FixtureTable orders = kit.createTable("orders", Workload.ORDERS);
        int half = workload.orders().size() / 2;
        kit.executeScript(job);
        orders.add(KitVariant.toArray(workload.orders().subList(0, half)));
        action.accept(kit, job);
        orders.add(KitVariant.toArray(workload.orders().subList(half, workload.orders().size())));
        assertThat(kit.output("totals"))
                .rows()
                .containsExactlyInAnyOrder(KitVariant.toArray(expected.get(0)));
    }

    /** Asserts the new output after each input row, which requires a live job. */
    static void drainEachRow(TableKit kit, Workload workload, List<List<Row>> expected) {
        FixtureTable orders = kit.createTable("orders", Workload.ORDERS);
        TableOutput output = kit.observe(workload.queries().get(0));
        for (Row row : workload.orders()) {
            orders.add(row);
            assertThat(output.drain()).rows().hasSize(1);
        }
        assertThat(output).rows().containsExactlyInAnyOrder(KitVariant.toArray(expected.get(0)));
    }
}
