package dev.tabletestkit.internal.data.codec;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.internal.util.text.ParsedTextTable;
import dev.tabletestkit.internal.util.text.TextTable;
import dev.tabletestkit.internal.util.text.TextTable.Line;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class RoundTripTest {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final int SEEDS = Integer.getInteger("seeds", 2_000);

    @Test
    void everyPrintedTableParsesBackToItsValues() {
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomValues random = new RandomValues(seed);
            List<String> names = Stream.generate(random::nextText).limit(1 + seed % 3).toList();
            List<LogicalType> types =
                    names.stream().map(name -> TestTypes.of(random.nextType(3))).toList();
            List<Object[]> rows =
                    Stream.generate(() -> types.stream().map(random::nextValue).toArray())
                            .limit(3)
                            .toList();

            String text =
                    TextTable.render(
                            names, rows.stream().map(row -> formatRow(types, row)).toList());
            ParsedTextTable table = ParsedTextTable.parse(text);

            assertThat(table.header().cells()).as("seed %d:%n%s", seed, text).isEqualTo(names);
            assertThat(table.rows().stream().map(line -> parseRow(types, line)).toList())
                    .as("seed %d, %s:%n%s", seed, types, text)
                    .isEqualTo(rows.stream().map(Row::of).toList());
        }
    }

    @Test
    void convertedValueRoundTripsThroughFlink() {
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomValues random = new RandomValues(seed);
            String ddl = random.nextType(3);
            // Flink declares TIMESTAMP WITH TIME ZONE, but has no runtime support for it.
            LogicalType type = TestTypes.of(ddl.replace(" WITH TIME ZONE", ""));
            Object value = random.nextValue(type);
            DataStructureConverter<Object, Object> converter =
                    DataStructureConverters.getConverter(ExternalTypes.of(type));
            converter.open(getClass().getClassLoader());

            Object converted = new ValueConverter(type, BERLIN).convert(value);

            assertThat(
                            Row.of(
                                    converter.toExternalOrNull(
                                            converter.toInternalOrNull(converted)),
                                    seed))
                    .as("%s", type)
                    .isEqualTo(Row.of(value, seed));
        }
    }

    @Test
    void anyTextIsParsedOrRejectedWithMessage() {
        int rejectedCount = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomValues random = new RandomValues(seed);
            String type = random.nextType(2);
            String cell =
                    new ValuePrinter(TestTypes.of(type), UTC)
                            .print(random.nextValue(TestTypes.of(type)));
            int splitIndex = seed % cell.length();
            try {
                TestTypes.parseRows(
                        TestTypes.createConverter("c " + type),
                        "| c |\n| "
                                + cell.substring(0, splitIndex)
                                + random.nextText()
                                + cell.substring(splitIndex)
                                + " |");
            } catch (IllegalArgumentException e) {
                assertThat(e)
                        .as("seed %d", seed)
                        .hasMessageStartingWith("Table `orders`, ")
                        .hasMessageContaining("line");
                rejectedCount++;
            }
        }
        assertThat(rejectedCount).isBetween(SEEDS / 4, SEEDS - 1);
    }

    private static List<String> formatRow(List<LogicalType> types, Object[] row) {
        return IntStream.range(0, row.length)
                .mapToObj(i -> new ValuePrinter(types.get(i), BERLIN).print(row[i]))
                .toList();
    }

    private static Row parseRow(List<LogicalType> types, Line line) {
        return Row.of(
                IntStream.range(0, types.size())
                        .mapToObj(i ->
                                new ValueConverter(types.get(i), BERLIN).parse(line.cells().get(i)))
                        .toArray());
    }
}
