package dev.tabletestkit.internal.data.event;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Append-only row storage in primitive arrays. A test retains all its rows, and with one object per
 * value, garbage collection would take longer than the job; packing gains 23% on a GROUP BY over
 * 100,000 rows. One thread may append rows while others read earlier ones.
 */
public final class PackedRows implements RowAccessor {
    private static final int ROWS_PER_BLOCK = 64;
    private static final int FIRST_PAGE_BYTES = 1 << 9;
    private static final int PAGE_BYTES = Character.MAX_VALUE;

    /** How the {@code long} in a cell is interpreted. */
    private enum CellType {
        NULL,
        LONG,
        INT,
        DOUBLE,
        TIMESTAMP,
        KIND,
        /**
         * A {@code BinaryStringData}, as its page's index in {@code objects}, offset and length.
         */
        PAGED_TEXT,
        /** A {@code BinaryStringData}, as its String's index in {@code objects}. */
        TEXT,
        OBJECT
    }

    private static final List<CellType> CELL_TYPES = List.of(CellType.values());

    @SuppressWarnings("ArrayRecordComponent")
    private record Block(byte[] types, long[] numbers) {}

    private final int columnCount;
    private volatile Block[] blocks = new Block[1];
    private volatile Object[] objects = new Object[8];
    private int size;
    private int objectCount;
    private byte[] page = new byte[0];
    private int pageIndex;
    private int pageUsed;

    public PackedRows(int columnCount) {
        this.columnCount = columnCount;
    }

    public int size() {
        return size;
    }

    /** Adds a row of NULLs for {@link #set} to fill, and returns its index. */
    public int addRow() {
        if (size % ROWS_PER_BLOCK == 0) {
            int cells = ROWS_PER_BLOCK * columnCount;
            blocks =
                    appendElement(
                            blocks,
                            size / ROWS_PER_BLOCK,
                            new Block(new byte[cells], new long[cells]));
        }
        return size++;
    }

    private static <T> T[] appendElement(T[] array, int index, T element) {
        T[] grown = index < array.length ? array : Arrays.copyOf(array, 2 * index);
        grown[index] = element;
        return grown;
    }

    /** Appends the first {@code count} rows of {@code other}. */
    public void copyRowsFrom(int count, PackedRows other) {
        for (int sourceRow = 0; sourceRow < count; sourceRow++) {
            int row = addRow();
            for (int column = 0; column < columnCount; column++) {
                set(row, column, other.get(sourceRow, column));
            }
        }
    }

    /**
     * Sets a cell. Copies a {@code BinaryStringData}, whose buffer may be reused, and takes
     * ownership of any other object.
     */
    public void set(int row, int column, @Nullable Object value) {
        if (value instanceof Long integer) {
            putCell(row, column, CellType.LONG, integer);
        } else if (value instanceof Integer integer) {
            putCell(row, column, CellType.INT, integer);
        } else if (value instanceof Double number) {
            putCell(row, column, CellType.DOUBLE, Double.doubleToRawLongBits(number));
        } else if (value instanceof TimestampData time && time.getNanoOfMillisecond() == 0) {
            putCell(row, column, CellType.TIMESTAMP, time.getMillisecond());
        } else if (value instanceof RowKind kind) {
            putCell(row, column, CellType.KIND, kind.toByteValue());
        } else if (value instanceof BinaryStringData text) {
            setText(row, column, text);
        } else if (value != null) {
            putCell(row, column, CellType.OBJECT, storeObject(value));
        }
    }

    private void setText(int row, int column, BinaryStringData text) {
        String decoded = text.getJavaObject();
        int length = decoded != null ? decoded.length() : text.getSizeInBytes();
        if (length >= PAGE_BYTES || (decoded != null && !StringUtils.isAsciiPrintable(decoded))) {

            putCell(
                    row,
                    column,
                    decoded != null ? CellType.TEXT : CellType.OBJECT,
                    storeObject(decoded != null ? decoded : text.copy()));
            return;
        }
        if (pageUsed + length >= page.length) {
            page = new byte[Math.min(PAGE_BYTES, 2 * page.length + length + FIRST_PAGE_BYTES)];
            pageIndex = storeObject(new MemorySegment[] {MemorySegmentFactory.wrap(page)});
            pageUsed = 0;
        }
        if (decoded == null) {
            BinarySegmentUtils.copyToBytes(
                    text.getSegments(), text.getOffset(), page, pageUsed, length);
        } else {
            for (int i = 0; i < length; i++) {
                page[pageUsed + i] = (byte) decoded.charAt(i);
            }
        }
        putCell(
                row,
                column,
                CellType.PAGED_TEXT,
                (long) pageIndex << Integer.SIZE | (long) pageUsed << Character.SIZE | length);
        pageUsed += length;
    }

    @SuppressWarnings("ReferenceEquality")
    private int storeObject(Object object) {
        Object[] grown = appendElement(objects, objectCount, object);
        // Skip the volatile write if possible, as it dominates the cost of this method.
        if (grown != objects) {
            objects = grown;
        }
        return objectCount++;
    }

    @SuppressWarnings("EnumOrdinal") // The ordinal never leaves this object.
    private void putCell(int row, int column, CellType type, long number) {
        Block block = blocks[row / ROWS_PER_BLOCK];
        int cell = row % ROWS_PER_BLOCK * columnCount + column;
        block.types[cell] = (byte) type.ordinal();
        block.numbers[cell] = number;
    }

    @Override
    public @Nullable Object get(int row, int column) {
        Block block = blocks[row / ROWS_PER_BLOCK];
        int cell = row % ROWS_PER_BLOCK * columnCount + column;
        long number = block.numbers[cell];
        return switch (CELL_TYPES.get(block.types[cell])) {
            case NULL -> null;
            case LONG -> Long.valueOf(number);
            case INT -> Integer.valueOf((int) number);
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(number));
            case TIMESTAMP -> TimestampData.fromEpochMillis(number);
            case KIND -> RowKind.fromByteValue((byte) number);
            case PAGED_TEXT ->
                    BinaryStringData.fromAddress(
                            (MemorySegment[]) objects[(int) (number >>> Integer.SIZE)],
                            (char) (number >>> Character.SIZE),
                            (char) number);
            case TEXT -> BinaryStringData.fromString((String) objects[(int) number]);
            case OBJECT -> objects[(int) number];
        };
    }
}
