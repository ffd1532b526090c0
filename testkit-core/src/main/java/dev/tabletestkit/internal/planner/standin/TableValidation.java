package dev.tabletestkit.internal.planner.standin;

/**
 * Records how thoroughly a table's definition was validated.
 *
 * @param connector the connector identifier, or empty if the table has none
 */
public record TableValidation(String connector, Level level) {
    /** What validated the table. */
    public enum Level {
        /** The connector's real factory accepted the options. */
        FACTORY,
        /** The connector's profile was applied, but the options were not validated. */
        PROFILE,
        /** The kit does not know the connector. */
        NONE
    }
}
