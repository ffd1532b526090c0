package dev.tabletestkit.internal.data.codec;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FixtureRowConverterTest {

    private final FixtureRowConverter orders =
            TestTypes.createConverter(
                    "id BIGINT NOT NULL, name STRING NOT NULL, price DECIMAL(5,2)");

    @Test
    void readsAllFourKinds() {
        assertThat(
                        TestTypes.parseRows(
                                orders,
                                """
                                | op | name | id |
                                | +I | a    | 1  |
                                | -U | a    | 1  |
                                | +U | b    | 1  |
                                | -D | b    | 1  |
                                """))
                .containsExactly(
                        insert(1L, "a", null),
                        updateBefore(1L, "a", null),
                        updateAfter(1L, "b", null),
                        delete(1L, "b", null));
    }

    @Test
    void namedRowMayOmitNullableColumns() {
        assertThat(TestTypes.convertRows(orders, List.of(namedRow("name", "a", "id", 1))))
                .containsExactly(insert(1L, "a", null));
    }

    @Test
    void sharesNothingMutableWithTheCaller() {
        byte[] bytes = {1};
        Row nested = rowOf(bytes);
        Row input = insert(nested, 1);

        List<Row> converted =
                TestTypes.convertRows(
                        TestTypes.createConverter("r ROW<b BYTES>, n INT"), List.of(input));
        bytes[0] = 2;
        nested.setField(0, null);
        input.setField(1, 2);

        assertThat(converted).containsExactly(insert(rowOf(new byte[] {1}), 1));
    }

    static Stream<Arguments> badRows() {
        return Stream.of(
                arguments(
                        insert(2, "b", 1.005),
                        "Table `orders`, row 2, column `price`: 1.005 is not a valid DECIMAL(5, 2): it has 3 fractional digits"),
                arguments(
                        insert(2, "b"),
                        "row 2: +I[2, b] has 2 values, but the table has 3 columns: `id`, `name`, `price`"),
                arguments(namedRow("id", 2, "nam", "b"), "row 2: there is no column 'nam'"),
                arguments(
                        namedRow("id", 2, "price", 1),
                        "row 2, column `name`: it is omitted, but its type is STRING NOT NULL"),
                arguments(delete(2, null, null), "row 2, column `name`: NULL is not a valid"),
                arguments(null, "row 2: it is null"));
    }

    @ParameterizedTest
    @MethodSource("badRows")
    void reportsLocationOfInvalidRow(Row invalidRow, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        TestTypes.convertRows(orders, Arrays.asList(insert(1, "a", 1), invalidRow)))
                .withMessageContaining(message);
    }

    @Test
    void reportsLocationOfInvalidCell() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TestTypes.parseRows(orders, "| id | name |\n| x | a |"))
                .withMessageStartingWith(
                        "Table `orders`, row 1 (line 2), column `id`: 'x' is not a valid BIGINT");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TestTypes.parseRows(orders, "| op | id | name |\n| U | 1 | a |"))
                .withMessageContaining("column `op`: 'U' is not a row kind");
    }

    @Test
    void onlyDeleteMayOmitNonKeyColumns() {
        FixtureRowConverter upserts = orders.withKeyOnlyDeletes(List.of(0));

        assertThat(TestTypes.convertRows(upserts, List.of(delete(1, null, null))))
                .containsExactly(delete(1L, null, null));
        assertThat(TestTypes.parseRows(upserts, "| op | id |\n| -D | 1 |"))
                .containsExactly(delete(1L, null, null));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TestTypes.convertRows(upserts, List.of(delete(null, "a", null))))
                .withMessageContaining("column `id`");
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> TestTypes.convertRows(upserts, List.of(updateAfter(1, null, null))))
                .withMessageContaining("column `name`");
    }

    @Test
    void acceptsMillisecondsForTimeWithPrecision() {
        TableEnvironment env = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        env.executeSql("CREATE TABLE shifts (starts TIME(3)) WITH ('connector' = 'datagen')");
        FixtureRowConverter shifts =
                new FixtureRowConverter(
                        "shifts", env.from("shifts").getResolvedSchema().getColumns(), UTC);

        assertThat(TestTypes.parseRows(shifts, "| starts |\n| 10:00:05.12 |"))
                .containsExactly(insert(LocalTime.of(10, 0, 5, 120_000_000)));
    }

    private static Row namedRow(String name, Object value, String otherName, Object otherValue) {
        Row row = Row.withNames();
        row.setField(name, value);
        row.setField(otherName, otherValue);
        return row;
    }
}
