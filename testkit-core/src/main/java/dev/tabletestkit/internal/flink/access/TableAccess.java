package dev.tabletestkit.internal.flink.access;

/** Members of the data types that only newer Flink versions have. */
public final class TableAccess {
    private static final String BITMAP = "org.apache.flink.types.bitmap.Bitmap";
    private static final String VARIANT_BUILDER =
            "org.apache.flink.types.variant.BinaryVariantInternalBuilder";

    /** Since Flink 2.1. Static; the parameters are the JSON and {@code allowDuplicateKeys}. */
    public static final MethodAccessor<Object> VARIANT_PARSE_JSON =
            new MethodAccessor<>(VARIANT_BUILDER, "parseJson", "String", "boolean");

    /** Since Flink 2.3. Static. */
    public static final MethodAccessor<Object> BITMAP_FROM_ARRAY =
            new MethodAccessor<>(BITMAP, "fromArray", "int[]");

    /** Since Flink 2.3. */
    public static final MethodAccessor<int[]> BITMAP_TO_ARRAY =
            new MethodAccessor<>(BITMAP, "toArray");

    private TableAccess() {}
}
