package dev.tabletestkit.internal.data.event;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedRowsTest {
    private static final List<Integer> LENGTHS =
            List.of(0, 1, 7, 500, 30_000, 65_534, 65_535, 70_000);

    private static Object randomValue(Random random) {
        String text =
                List.of("a", "é", "\n", "😀")
                        .get(random.nextInt(4))
                        .repeat(
                                LENGTHS.get(
                                        random.nextInt(20) == 0
                                                ? random.nextInt(LENGTHS.size())
                                                : random.nextInt(3)));
        return switch (random.nextInt(11)) {
            case 0 -> null;
            case 1 -> random.nextLong();
            case 2 -> random.nextInt();
            case 3 -> List.of(-0.0, Double.NaN, random.nextDouble()).get(random.nextInt(3));
            case 4 -> TimestampData.fromEpochMillis(random.nextLong(), random.nextInt(2));
            case 5 -> RowKind.fromByteValue((byte) random.nextInt(4));
            case 6 -> BinaryStringData.fromString(text);
            case 7 -> BinaryStringData.fromBytes(text.getBytes(StandardCharsets.UTF_8));
            case 8 -> text;
            case 9 -> (short) random.nextInt();
            default -> BigDecimal.valueOf(random.nextLong(), 2);
        };
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5})
    void valuesRoundTripUnchanged(int seed) {
        Random random = new Random(seed);
        int width = 1 + seed;
        PackedRows rows = new PackedRows(width);
        List<Object> expected = new ArrayList<>();
        for (int count = 0; count < 700; count++) {
            int row = rows.addRow();
            for (int column = 0; column < width; column++) {
                expected.add(randomValue(random));
                rows.set(row, column, expected.get(expected.size() - 1));
            }
        }
        PackedRows copy = new PackedRows(width);
        copy.copyRowsFrom(rows.size(), rows);

        for (int cell = 0; cell < expected.size(); cell++) {
            assertThat(rows.get(cell / width, cell % width))
                    .as("cell %d", cell)
                    .isEqualTo(expected.get(cell));
            assertThat(copy.get(cell / width, cell % width))
                    .as("cell %d of the copy", cell)
                    .isEqualTo(expected.get(cell));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 70_000})
    void stringIsCopiedFromReusedBuffer(int length) {
        byte[] buffer = ("<" + "a".repeat(length) + ">").getBytes(StandardCharsets.UTF_8);
        PackedRows rows = new PackedRows(1);
        rows.set(
                rows.addRow(),
                0,
                BinaryStringData.fromAddress(
                        new MemorySegment[] {MemorySegmentFactory.wrap(buffer)}, 1, length));

        Arrays.fill(buffer, (byte) 'x');

        assertThat(rows.get(0, 0)).hasToString("a".repeat(length));
    }

    @Test
    void preservesInvalidUtf8AndLoneSurrogate() {
        byte[] bytes = {(byte) 0xff, 0, (byte) 0xc3};
        PackedRows rows = new PackedRows(2);
        rows.set(rows.addRow(), 0, BinaryStringData.fromBytes(bytes));
        rows.set(0, 1, BinaryStringData.fromString("\ud83d"));

        assertThat(((BinaryStringData) rows.get(0, 0)).toBytes()).isEqualTo(bytes);
        assertThat(rows.get(0, 1)).hasToString("\ud83d");
    }
}
