package dev.tabletestkit;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectsTest {
    enum Size {
        SMALL,
        LARGE
    }

    record Address(String city, List<Integer> floors) {}

    record Customer(
            long id,
            BigDecimal credit,
            Size size,
            Address home,
            List<Address> earlier,
            Map<String, Address> byName) {}

    static class Named {
        String name;
    }

    static class Pojo extends Named {
        private int age;
    }

    private static final String ADDRESS = "ROW<city STRING, floors ARRAY<INT>>";

    private final TableKit kit = TableKit.create();

    @AfterEach
    void closeKit() {
        kit.close();
    }

    @Test
    void nestedRecordsRoundTripByFieldName() {
        Address home = new Address("Oslo", List.of(1, 2));
        Customer ann =
                new Customer(
                        1,
                        new BigDecimal("2.50"),
                        Size.LARGE,
                        home,
                        List.of(home),
                        Map.of("home", home));
        kit.createTable(
                        "t",
                        "extra INT, home %1$s, earlier ARRAY<%1$s>, byName MAP<STRING, %1$s>, size STRING, credit DECIMAL(5, 2), id INT"
                                .formatted(ADDRESS))
                .addObjects(ann);

        assertThat(kit.observe("SELECT * FROM t").changelog().materialize(Customer.class))
                .containsExactly(ann);
        assertThat(kit.env().sqlQuery("SELECT t.home.city FROM t"))
                .rows()
                .containsExactly(rowOf("Oslo"));
    }

    @Test
    void materializeMapsFinalRowsToInheritedFields() {
        Pojo ann = new Pojo();
        ann.name = "ann";
        ann.age = 20;
        kit.createTable("t", "name STRING, age INT").addObjects(ann, ann);

        assertThat(
                        kit.observe("SELECT name, SUM(age) AS age FROM t GROUP BY name")
                                .changelog()
                                .materialize(Pojo.class))
                .singleElement()
                .satisfies(total -> assertThat(total.name + total.age).isEqualTo("ann40"));
    }

    @Test
    void errorNamesFieldWithoutColumn() {
        FixtureTable table =
                kit.createTable("t", "name STRING, home ROW<city STRING>")
                        .add(insert("ann", rowOf("Oslo")));
        record Nested(Address home) {}
        Changelog changelog = kit.observe("SELECT * FROM t").changelog();

        assertThatThrownBy(() -> table.addObjects(new Pojo()))
                .hasMessageContainingAll("`t`", "no column", "age");
        assertThatThrownBy(() -> table.addObjects(new Nested(new Address("Oslo", List.of()))))
                .hasMessageContainingAll("`home`", "floors");
        assertThatThrownBy(() -> table.addObjects("ann")).hasMessageContaining("records and POJOs");
        assertThatThrownBy(() -> changelog.materialize(Pojo.class))
                .hasMessageContaining("`age` of Pojo");
        assertThatThrownBy(() -> changelog.materialize(Nested.class))
                .hasMessageContaining("`home.floors`");
    }

    @ParameterizedTest
    @ValueSource(strings = {"CAST(NULL AS INT)", "1.5", "3000000000", "'20'"})
    void rejectsValueThatDoesNotFitField(String age) {
        Changelog row = kit.observe("SELECT 'ann' AS name, " + age + " AS age").changelog();

        assertThatThrownBy(() -> row.materialize(Pojo.class))
                .hasMessageContaining("`age` is of type int, which cannot represent");
    }
}
