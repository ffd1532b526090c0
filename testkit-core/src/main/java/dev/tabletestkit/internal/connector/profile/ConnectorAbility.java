package dev.tabletestkit.internal.connector.profile;

/** A capability or property of a connector's source or sink. */
public enum ConnectorAbility {
    PROJECTION,
    NESTED_PROJECTION,
    LIMIT,
    WATERMARK,
    SOURCE_WATERMARK,
    SCAN_PARALLELISM,
    /** The source emits all declared metadata columns, even those that a query omits. */
    NO_METADATA_PROJECTION,
    /** The connector's metadata keys are unknown, so any declared key is accepted. */
    ANY_METADATA,
    /** The source is a legacy SourceFunction, to which Flink chains no sink writer. */
    LEGACY_SOURCE,
    /** The source runs with parallelism 1. */
    SINGLE_SUBTASK,
    /** The source stores no offset in Flink state. */
    STATELESS,
    PARTITIONS,
    BUCKETS,
    OVERWRITE,
    OVERWRITE_IN_STREAMING,
    /** The sink reports its 'sink.parallelism' option to the planner. */
    PARALLELISM,
    /** The sink applies 'sink.parallelism' to its writer without telling the planner. */
    WRITER_PARALLELISM,
    /** The sink is a legacy SinkFunction, so the planner adds no timestamp inserter. */
    SINK_FUNCTION,
    /** The sink fails to start downstream of Flink's upsert materializer. */
    NO_MATERIALIZER,
    /** The sink updates only the columns that an INSERT lists, which the kit does not model. */
    PARTIAL_INSERT
}
