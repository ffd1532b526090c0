package dev.tabletestkit;

/** How the watermark of a fixture table advances. */
public enum Watermarks {

    /** The table's own {@code WATERMARK} expression is applied after each row. */
    AFTER_EACH_ROW,

    /** Only {@link FixtureTable#advanceWatermark(String)} and the end of input advance it. */
    MANUAL
}
