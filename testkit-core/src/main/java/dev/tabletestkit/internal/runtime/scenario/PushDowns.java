package dev.tabletestkit.internal.runtime.scenario;

/** The push-downs assumed for a source whose connector has no verified profile. */
public enum PushDowns {
    AS_PROFILED,
    NONE,
    PROJECTIONS,
    PROJECTIONS_AND_FILTERS,
    ALL,
    /** The push-downs stored in a compiled plan, for every connector. */
    AS_COMPILED
}
