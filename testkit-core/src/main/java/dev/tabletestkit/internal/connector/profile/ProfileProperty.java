package dev.tabletestkit.internal.connector.profile;

/** The keys of a connector profile in profiles.txt, with their allowed values. */
enum ProfileProperty {
    /**
     * The changelog mode of a scan: inserts, upserts (no +I), upserts-and-inserts, upserts-by-key
     * (deletes may contain only the key), all, format or from-rows.
     */
    SCAN_MODE,
    /**
     * The changelog mode that a sink accepts: inserts, upserts, upserts-if-keyed, requested,
     * requested-upserts, all, format or by-key.
     */
    SINK_MODE,
    LOOKUP,
    /** Whether a scan is bounded: yes, or by-limit if a pushed-down LIMIT bounds it. */
    BOUNDED,
    /** The {@link ConnectorAbility} constants that apply to the source. */
    SOURCE,
    /** The {@link ConnectorAbility} constants that apply to the sink. */
    SINK,
    /**
     * Filter push-down: inexact (the planner keeps the filter), exact, or partitions (exact on
     * partition columns).
     */
    FILTERS,
    /** The functions that an exact filter may contain. */
    EXACT_FILTERS,
    READABLE_METADATA,
    /** The key prefix under which the connector exposes the format's metadata. */
    FORMAT_METADATA,
    WRITABLE_METADATA,
    /** The sink's operators in streaming mode, in the syntax of {@link SinkStageSpec}. */
    STAGES,
    /** Whether a crash discards the writes since the last checkpoint. */
    EXACTLY_ONCE,
    /** Whether a scan reads uncommitted writes. */
    READS_UNCOMMITTED,
    /**
     * How rows with the same key are merged: a {@link MergePolicy.Rule} constant. A reason follows
     * "unknown".
     */
    MERGE,
    /** The effect of a -U change, unless it deletes the stored row: ignored or fails. */
    UPDATE_BEFORE,
    /** The effect of a -D change, unless it deletes the stored row: ignored or fails. */
    DELETE,
    /** The message structure: values, keyed, or upserts (keyed, with tombstones). */
    MESSAGES,
    /** "safe" if the real factory performs no I/O and so may validate a table. */
    FACTORY,
    /** "verified" if a test compares the stand-in's graph with the real connector's. */
    TOPOLOGY,
    /** The reason why the connector rejects the table as both source and sink. */
    REJECT,
    /**
     * The reason why a job that scans the table fails to start. The kit's own queries may still
     * read it.
     */
    REJECT_JOB,
    /** The reason why the connector rejects a lookup join on the table. */
    REJECT_LOOKUP
}
