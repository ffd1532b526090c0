package dev.tabletestkit.internal.connector.storage;

import dev.tabletestkit.internal.connector.format.CodecTemplate;
import dev.tabletestkit.internal.connector.format.KafkaTopics;
import dev.tabletestkit.internal.connector.format.MessageEncoder;
import dev.tabletestkit.internal.connector.profile.MergePolicy;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/**
 * Describes how one job writes to a table, as fixed at planning time.
 *
 * @param kindMapping maps written row kinds to the kinds that a source reads back
 * @param guarantee describes the connector and its delivery guarantee, for error messages
 */
public record TableWriteSpec(
        ConnectorRowLayout layout,
        List<String> primaryKey,
        MergePolicy mergePolicy,
        Map<RowKind, RowKind> kindMapping,
        KafkaTopics topics,
        String format,
        CodecTemplate<MessageEncoder> encoder,
        boolean exactlyOnce,
        String guarantee)
        implements Serializable {
    /** Returns the spec of the kit's result sink, which is exactly-once across a crash. */
    public static TableWriteSpec ofResult(RowType type) {
        return new TableWriteSpec(
                new ConnectorRowLayout(type, List.of(), ZoneOffset.UTC),
                List.of(),
                MergePolicy.NONE,
                Map.of(),
                KafkaTopics.NONE,
                "",
                CodecTemplate.unavailable("it is a query."),
                true,
                "");
    }
}
