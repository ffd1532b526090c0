package dev.tabletestkit.internal.report.diff;

/** The differences that a schema comparison ignores. */
public record SchemaOptions(boolean anyNullability, boolean anyLength, boolean anyOrder) {

    public static final SchemaOptions STRICT = new SchemaOptions(false, false, false);

    public SchemaOptions ignoringNullability() {
        return new SchemaOptions(true, anyLength, anyOrder);
    }

    public SchemaOptions ignoringLength() {
        return new SchemaOptions(anyNullability, true, anyOrder);
    }

    public SchemaOptions ignoringColumnOrder() {
        return new SchemaOptions(anyNullability, anyLength, true);
    }
}
