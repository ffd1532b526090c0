package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.flink.table.api.Table;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls large enough to be processed in parallel behave as if they were sequential. */
class ManyRowsTest {
    private static final int ROW_COUNT = 20_001;

    private final TableKit kit = TableKit.create();

    @AfterEach
    void closeKit() {
        kit.close();
    }

    private static Row[] generateRows(IntFunction<Row> rowFactory) {
        return IntStream.rangeClosed(1, ROW_COUNT).mapToObj(rowFactory).toArray(Row[]::new);
    }

    private FixtureTable createKafkaTable() {
        kit.executeScript(
                "CREATE TABLE t (n INT) WITH ('connector' = 'kafka', 'topic' = 't', 'format' = 'json')");
        return kit.table("t");
    }

    @Test
    void rowsKeepOrderAndInputNumbers() {
        kit.createTable("t", "n INT, s STRING")
                .add(insert(0, "first"))
                .add(generateRows(n -> insert(n, "s" + n)));

        assertThat(kit.env().sqlQuery("SELECT * FROM t WHERE n > 0"))
                .changelog()
                .containsExactly(generateRows(n -> insert(n, "s" + n)));
        assertThatThrownBy(() -> kit.observe("SELECT 1 / (n - 15000) FROM t"))
                .hasMessageContaining("input 15001:  t +I [15000, s15000]");
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 15_000})
    void firstInvalidRowIsReportedAndNoRowsAreAdded(int invalidIndex) {
        FixtureTable table = kit.createTable("t", "n INT");

        assertThatThrownBy(() ->
                        table.add(
                                generateRows(n ->
                                        n == invalidIndex || n == ROW_COUNT
                                                ? insert("x")
                                                : insert(n))))
                .hasMessageStartingWith("Table `t`, row " + invalidIndex + ", column `n`");

        table.add(insert(1));
        assertThat(table.asTable()).changelog().containsExactly(insert(1));
    }

    @Test
    void messagesKeepOrderInTableAndTopic() {
        createKafkaTable()
                .addEncoded("{\"n\": 0}")
                .addEncoded(
                        IntStream.rangeClosed(1, ROW_COUNT)
                                .mapToObj(n -> "{\"n\": " + n + "}")
                                .toArray(String[]::new));
        kit.executeScript(
                "CREATE TABLE other (n STRING) WITH ('connector' = 'kafka', 'topic' = 't', 'format' = 'json')");

        assertThat(kit.observe("SELECT * FROM t WHERE n > 0"))
                .containsExactly(generateRows(n -> insert(n)));
        assertThat(kit.observe("SELECT * FROM other WHERE n <> '0'"))
                .containsExactly(generateRows(n -> insert("" + n)));
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 15_000})
    void firstInvalidMessageIsReported(int invalidIndex) {
        String[] messages =
                IntStream.rangeClosed(1, ROW_COUNT)
                        .mapToObj(n -> n == invalidIndex || n == ROW_COUNT ? "{" : "{}")
                        .toArray(String[]::new);

        assertThatThrownBy(() -> createKafkaTable().addEncoded(messages))
                .hasMessageStartingWith("Table `t`, message " + invalidIndex + ":");
    }

    @Test
    void duplicatesAreCountedDespiteHashCollisions() {
        Table table =
                kit.createTable("t", "s STRING")
                        .add(generateRows(n -> insert(n % 2 == 0 ? "Aa" : "BB")))
                        .asTable();

        assertThat(table)
                .rows()
                .containsExactlyInAnyOrder(
                        generateRows(n -> rowOf(n <= ROW_COUNT / 2 ? "Aa" : "BB")));
        assertThatThrownBy(() ->
                        assertThat(table)
                                .rows()
                                .containsExactlyInAnyOrder(
                                        generateRows(n -> rowOf(n <= ROW_COUNT / 2 ? "BB" : "Aa"))))
                .hasMessageContaining("expected Aa, was BB");
    }
}
