package dev.tabletestkit.internal.data.codec;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.types.logical.DistinctType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RawType;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

/** Tests structured, distinct and RAW types, and the types of newer Flink versions. */
public class SpecialTypesTest {

    /** A POJO with fields of non-default conversion classes, and no equals(). */
    public static class Basket {
        public int id;
        public List<String> items;
        public BigDecimal total;
    }

    private static final LogicalType BASKET =
            DataTypes.STRUCTURED(
                            Basket.class,
                            DataTypes.FIELD("id", DataTypes.INT().notNull()),
                            DataTypes.FIELD("items", DataTypes.ARRAY(DataTypes.STRING())),
                            DataTypes.FIELD("total", DataTypes.DECIMAL(5, 2)))
                    .getLogicalType();

    @Test
    void copiesAStructuredValue() {
        Basket input = createBasket("1.5");

        Basket copy = (Basket) new ValueConverter(BASKET, UTC).convert(input);
        input.items.clear();

        assertThat(copy).usingRecursiveComparison().isEqualTo(createBasket("1.50"));
    }

    @Test
    void checksTheFieldsOfAStructuredValue() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new ValueConverter(BASKET, UTC).convert(createBasket("1.005")))
                .withMessageContaining("at .total, 1.005 is not a valid DECIMAL(5, 2)");
    }

    @Test
    void printsAndReadsAStructuredValue() {
        ValueConverter converter = new ValueConverter(BASKET, UTC);
        String cell = new ValuePrinter(BASKET, UTC).print(createBasket("1.5"));

        assertThat(cell).isEqualTo("(id=7, items=[a, 'b=c'], total=1.50)");
        assertThat(converter.parse(cell))
                .usingRecursiveComparison()
                .isEqualTo(createBasket("1.50"));
        assertThat(converter.parse("(7, [a, b=c], 1.5)"))
                .usingRecursiveComparison()
                .isEqualTo(createBasket("1.50"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> converter.parse("(total=1, items=[], id=7)"))
                .withMessageContaining("in the order `id`, `items`, `total`");
    }

    @Test
    void makesAStructuredValueComparable() {
        assertThat(ValueConverter.lenient(BASKET, UTC).convert(createBasket("1.5")))
                .isEqualTo(Row.of(7, new String[] {"a", "b=c"}, new BigDecimal("1.50")));
    }

    @Test
    void treatsADistinctTypeAsItsSource() {
        LogicalType money =
                DistinctType.newBuilder(
                                ObjectIdentifier.of("c", "d", "money"), TestTypes.of("BIGINT"))
                        .build();

        assertThat(new ValueConverter(money, UTC).parse("5")).isEqualTo(5L);
    }

    @Test
    @SuppressWarnings("unchecked")
    void printsARawValueWithItsBytes() {
        LogicalType raw =
                new RawType<>(
                        (Class<List<String>>) (Class<?>) List.class,
                        new ListSerializer<>(StringSerializer.INSTANCE));
        ValueConverter converter = new ValueConverter(raw, UTC);
        List<String> value = new ArrayList<>(List.of("z"));
        String cell = new ValuePrinter(raw, UTC).print(value);

        assertThat(converter.convert(value)).isEqualTo(value).isNotSameAs(value);
        assertThat(converter.parse(cell)).isEqualTo(value);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> converter.parse(cell.replace("z", "y")))
                .withMessageContaining("the bytes deserialize to '[z]'");
    }

    @Test
    void readsAndPrintsAVariantAsJson() {
        LogicalType variant = assumeTypeExists("VARIANT");
        ValueConverter converter = new ValueConverter(variant, UTC);
        ValueConverter lenient = ValueConverter.lenient(variant, UTC);
        ValuePrinter printer = new ValuePrinter(variant, UTC);
        Object value = converter.parse("{\"b\": [1, null], \"a\": \"x\"}");

        assertThat(printer.print(value)).isEqualTo("{\"a\":\"x\",\"b\":[1,null]}");
        assertThat(lenient.convert(converter.parse(printer.print(value))))
                .isEqualTo(lenient.convert(value));
        assertThat(converter.parse(printer.print(converter.convert("null")))).hasToString("null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> converter.parse("{}, {}"))
                .withMessageContaining("not one JSON value");
        assertThat(converter.parse("null")).isNull();
    }

    @Test
    void readsAndPrintsABitmap() {
        LogicalType bitmap = assumeTypeExists("BITMAP");
        ValueConverter converter = new ValueConverter(bitmap, UTC);
        Object value = converter.convert(new int[] {-1, 2});

        assertThat(new ValuePrinter(bitmap, UTC).print(value)).isEqualTo("{2,4294967295}");
        assertThat(converter.parse(value.toString())).isEqualTo(value);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> converter.parse("{4294967296}"))
                .withMessageContaining("more than 32 bits");
    }

    private static LogicalType assumeTypeExists(String name) {
        assumeTrue(
                Arrays.stream(LogicalTypeRoot.values()).anyMatch(root -> root.name().equals(name)));
        return TestTypes.of(name);
    }

    private static Basket createBasket(String total) {
        Basket basket = new Basket();
        basket.id = 7;
        basket.items = new ArrayList<>(List.of("a", "b=c"));
        basket.total = new BigDecimal(total);
        return basket;
    }
}
