package dev.tabletestkit.internal.connector.storage;

import dev.tabletestkit.internal.connector.format.CodecTemplate;
import dev.tabletestkit.internal.connector.format.KafkaTopics;
import dev.tabletestkit.internal.connector.format.MessageDecoder;
import dev.tabletestkit.internal.connector.profile.MergePolicy;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.data.event.TopicMessage;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.apache.flink.types.RowKind;

/**
 * Describes how one source reads a table, as fixed at planning time.
 *
 * @param kinds the row kinds that the source declared to the planner
 * @param formatMetadata the layout indexes of the decoder's metadata, in decoder order
 * @param tombstones whether a delete contains only its key
 * @param readsUncommitted whether it reads the uncommitted writes of an exactly-once sink
 */
public record TableReadSpec(
        TableId table,
        ConnectorRowLayout layout,
        Set<RowKind> kinds,
        List<String> primaryKey,
        MergePolicy mergePolicy,
        KafkaTopics topics,
        String format,
        CodecTemplate<MessageDecoder> decoder,
        List<Integer> formatMetadata,
        boolean tombstones,
        boolean readsUncommitted)
        implements Serializable {
    /** Returns whether the event belongs to this table or to one of its topics. */
    public boolean matchesEvent(Event.TableEvent event) {
        TopicMessage envelope = event.envelope();
        return event.table().equals(table)
                || (envelope != null && topics.contains(envelope.topic()));
    }

    /** Returns whether the source reads the rows as of its start and cannot retract them. */
    public boolean isSnapshot() {
        return mergePolicy.isKeyed()
                && mergePolicy.rule() != MergePolicy.Rule.FIRST_ROW
                && kinds.equals(Set.of(RowKind.INSERT));
    }
}
