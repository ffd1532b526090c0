package dev.tabletestkit.assertions;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.assertions.TestChangelogs.changelog;
import static dev.tabletestkit.assertions.TestChangelogs.rawChangelog;
import static dev.tabletestkit.assertions.TestChangelogs.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.internal.data.codec.FixtureRowConverter;
import dev.tabletestkit.internal.data.codec.TestTypes;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueComparisonTest {

    /** A POJO without {@code equals}. */
    public static class Point {
        public int x;
        public double y;

        public Point(int x, double y) {
            this.x = x;
            this.y = y;
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            textBlock =
                    """
                    BOOLEAN; true; false
                    STRING; NULL; 'NULL'
                    STRING; a; 'a '
                    BYTES; x'0102'; x'0103'
                    DECIMAL(20, 2); 123456789012345678.10; 123456789012345678.11
                    DOUBLE; NaN; Infinity
                    FLOAT; 0.1; 0.10000001
                    DATE; 2026-03-01; 2026-03-02
                    TIME(3); 10:00:00.001; 10:00:00.002
                    TIMESTAMP(9); 2026-03-01 10:00:00.000000001; 2026-03-01 10:00:00
                    TIMESTAMP_LTZ(3); 2026-03-01 10:00:00; 2026-03-01 11:00:00
                    INTERVAL DAY TO SECOND(3); PT1S; PT2S
                    INTERVAL YEAR TO MONTH; P1Y; P1M
                    ARRAY<BYTES>; [x'01', NULL]; [NULL, x'01']
                    MAP<BYTES, ARRAY<INT>>; {x'01'=[1], x'02'=[]}; {x'01'=[], x'02'=[1]}
                    MULTISET<STRING>; {a=2}; {a=1}
                    ROW<a INT, b ARRAY<ROW<c MAP<STRING, DOUBLE>>>>; (1, [({k=1.0})]); (1, [({k=2.0})])
                    """)
    void distinguishesValuesOfEachType(String type, String value, String other) {
        ResolvedSchema schema = schema("v " + type);
        Changelog result =
                rawChangelog(
                        schema,
                        TestTypes.parseRows(
                                new FixtureRowConverter("t", schema.getColumns(), ZoneOffset.UTC),
                                toTextTable(value)));

        assertThat(result)
                .containsExactly(toTextTable(value))
                .containsExactlyInAnyOrder(result.toString())
                .contains(result.changes().get(0))
                .doesNotContain(toTextTable(other));
        assertThat(result)
                .withTolerance(1e-12)
                .containsExactlyInAnyOrder(toTextTable(value))
                .doesNotContain(toTextTable(other));
        assertThatThrownBy(() -> assertThat(result).containsExactly(toTextTable(other)))
                .hasMessageContaining("column `v` has a wrong value");
    }

    private static String toTextTable(String cell) {
        return "| v |\n| " + cell + " |";
    }

    @Test
    void comparesAStructuredValueByItsAttributes() {
        ResolvedSchema schema =
                ResolvedSchema.of(
                        Column.physical(
                                "p",
                                DataTypes.STRUCTURED(
                                        Point.class,
                                        DataTypes.FIELD(
                                                "x",
                                                DataTypes.INT().notNull().bridgedTo(int.class)),
                                        DataTypes.FIELD(
                                                "y",
                                                DataTypes.DOUBLE()
                                                        .notNull()
                                                        .bridgedTo(double.class)))));
        Changelog points =
                rawChangelog(
                        schema,
                        List.of(
                                insert(new Point(1, 2)),
                                delete(new Point(1, 2)),
                                insert(new Point(3, 4))));

        points.materialize().get(0).<Point>getFieldAs("p").x = 9;

        assertThat(points)
                .containsExactly(points.toString())
                .rows()
                .containsExactlyInAnyOrder(rowOf(new Point(3, 4)))
                .withTolerance(0.5)
                .contains(rowOf(rowOf(3, 4.5)));
        assertFails(() -> assertThat(points).rows().contains(rowOf(new Point(3, 5))))
                .hasMessageContaining("(x=3, y=5.0)");
    }

    @Test
    void signedZerosAreEqualAsInSql() {
        assertThat(rawChangelog(schema("d DOUBLE, f FLOAT"), List.of(insert(-0.0, -0.0f))))
                .containsExactlyInAnyOrder(insert(0, 0));
    }

    @Test
    void toleranceIsInclusiveAndAppliesToNestedValues() {
        Changelog nested =
                changelog(
                        "d DOUBLE, f FLOAT, m MAP<STRING, ARRAY<DECIMAL(3, 1)>>",
                        insert(1.0, 0.7, Map.of("k", List.of(1))));

        assertThat(nested)
                .withTolerance(0.1)
                .containsExactlyInAnyOrder(insert(1.1, 0.8, Map.of("k", List.of(1.1))));
        assertFails(() ->
                assertThat(nested)
                        .withTolerance(0.1)
                        .contains(insert(1.0, 0.7, Map.of("k", List.of(1.2)))));
        assertFails(() ->
                assertThat(nested)
                        .withTolerance(0.1)
                        .contains(insert(1.1000000000000003, 0.7, Map.of("k", List.of(1)))));
    }

    @Test
    void toleranceDoesNotApplyToIntegersNullsOrNaN() {
        Changelog result = changelog("id INT, d DOUBLE", insert(1, 0));

        assertThat(result)
                .withTolerance(5)
                .doesNotContain(insert(2, 0), insert(1, null), insert(1, Double.NaN));
        assertFails(() -> assertThat(result).withTolerance(5).doesNotContain(insert(1, 4)));
    }
}
