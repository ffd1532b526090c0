package dev.tabletestkit.internal.flink.access;

import java.util.regex.Pattern;

/**
 * The kinds of Flink operators, sources and sinks that are recognized by name. The planner
 * generates some classes, so only the display name identifies them; others change packages between
 * Flink minor versions. Kinds can overlap.
 */
public enum OperatorKind {
    // Recognized by display name, with matchesName.
    CALC_OR_CONSTRAINT_ENFORCER("(Calc|ConstraintEnforcer)\\[\\d+]"),
    LOOKUP_JOIN("LookupJoin.*"),
    SINK_MATERIALIZER("SinkMaterializer.*"),
    TABLE_TO_DATA_STREAM("TableToDataS.*"),
    OVER_AGGREGATE("OverAggregate(\\[\\d+])?"),
    TEMPORAL_JOIN("TemporalJoin(\\[\\d+])?"),
    MATCH_RECOGNIZE("Match(\\[\\d+])?"),
    TIME_BOUNDED(".*(Window|IntervalJoin|TemporalSort).*"),

    // Recognized by class name, with matchesClass.
    TABLE_RUNTIME("org\\.apache\\.flink\\.table\\..*"),
    RANK(".*\\.rank\\..*"),
    TIMESTAMP_INSERTER(createClassRegex("StreamRecordTimestampInserter")),
    PRINT_OR_DISCARD_SINK(createClassRegex("PrintSink|PrintSinkFunction|DiscardingSink")),
    COLLECT_SINK(createClassRegex("CollectSinkFunction")),
    DATA_GENERATOR(createClassRegex("DataGeneratorSource")),
    ELEMENT_FUNCTION(createClassRegex("FromElementsFunction")),
    ELEMENT_GENERATOR(createClassRegex("FromElementsGeneratorFunction")),
    INDEX_LOOKUP_GENERATOR(createClassRegex("IndexLookupGeneratorFunction")),
    SEQUENCE_SOURCE(
            createClassRegex("(Number|Stateful)SequenceSource|From(Splittable)?IteratorFunction"));

    @SuppressWarnings("ImmutableEnumChecker") // Pattern is immutable.
    private final Pattern pattern;

    OperatorKind(String regex) {
        pattern = Pattern.compile(regex, Pattern.DOTALL);
    }

    private static String createClassRegex(String simpleNames) {
        return "org\\.apache\\.flink\\..*[.$](" + simpleNames + ")";
    }

    public boolean matchesName(String displayName) {
        return pattern.matcher(displayName).matches();
    }

    public boolean matchesClass(Object instance) {
        return matchesName(instance.getClass().getName());
    }
}
