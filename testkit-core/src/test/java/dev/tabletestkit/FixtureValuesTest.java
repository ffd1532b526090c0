package dev.tabletestkit;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.junit.jupiter.api.Test;

/** Tests that fixture values round-trip through Flink into an expectation. */
public class FixtureValuesTest {

    /** A POJO with a field of a non-default conversion class, and no equals(). */
    public static class Basket {
        public int id;
        public List<String> items;
    }

    @Test
    void everyTypeRoundTripsThroughFlink() {
        String rows =
                """
                | s          | b       | d    | f    | t        | ts                      | ltz                       | m                 | ms    | r                    |
                | 'a'<LF>'b' | x'0aff' | 1.50 | NaN  | 10:00:05 | 2026-03-01 10:00:05.120 | 2026-10-25 02:30:00+01:00 | {x'01'=[1, NULL]} | {a=2} | ('NULL', 2026-03-01) |
                | NULL       | NULL    | NULL | -0.0 | NULL     | NULL                    | NULL                      | {}                | NULL  | (NULL, NULL)         |
                """;
        try (TableKit kit =
                TableKit.builder().config("table.local-time-zone", "Europe/Berlin").build()) {
            kit.createTable(
                            "everything",
                            """
                            s STRING, b BYTES, d DECIMAL(5, 2), f DOUBLE, t TIME(0), ts TIMESTAMP(3),
                            ltz TIMESTAMP_LTZ(0), m MAP<BYTES, ARRAY<INT>>, ms MULTISET<STRING>,
                            r ROW<x STRING, y DATE>
                            """)
                    .add(rows);
            Changelog changelog = kit.observe("SELECT * FROM everything").changelog();

            assertThat(changelog).containsExactly(rows).containsExactly(changelog.toString());
            assertThat(changelog.changes().get(0).getField(0)).isEqualTo("a\nb");
        }
    }

    @Test
    void queryReadsStructuredAttributes() {
        try (TableKit kit = TableKit.create()) {
            kit.env()
                    .createTemporaryTable(
                            "carts",
                            TableDescriptor.forConnector("in-house")
                                    .schema(
                                            Schema.newBuilder()
                                                    .column("basket", DataTypes.of(Basket.class))
                                                    .build())
                                    .build());
            kit.table("carts").add("| basket |\n| (id=7, items=[a, b]) |");

            assertThat(kit.observe("SELECT c.basket.items[2] AS item, basket FROM carts c"))
                    .containsExactly("| item | basket |\n| b | (7, [a, b]) |");
        }
    }

    @Test
    void addWithInvalidValueAddsNoRows() {
        try (TableKit kit = TableKit.create()) {
            FixtureTable prices = kit.createTable("prices", "price DECIMAL(5, 2)").add(insert(1));

            assertThatIllegalArgumentException()
                    .isThrownBy(() -> prices.add(insert(2), insert(1.005)))
                    .withMessageContainingAll("prices", "row 2", "`price`", "1.005");
            assertThat(prices.asTable()).changelog().containsExactly(insert(1));
        }
    }
}
