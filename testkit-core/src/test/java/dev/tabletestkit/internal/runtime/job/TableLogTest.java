package dev.tabletestkit.internal.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.internal.data.event.ChangeStore;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.TableId;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;

class TableLogTest {
    private final ChangeStore store =
            new ChangeStore(TableId.QUERY_RESULT, RowType.of(new IntType()));
    private final Event.Change first = createChange(1);
    private final Event.Change second = createChange(2);
    private final Event.Change third = createChange(3);
    private final TableLog log = new TableLog();

    @Test
    void assignsConsecutiveOffsetsWithinOneEpoch() {
        int epoch = log.getEpoch();

        assertThat(log.append(first)).isZero();
        assertThat(log.append(second)).isEqualTo(1);

        assertThat(log.readFrom(0)).containsExactly(first, second);
        assertThat(log.readFrom(1)).containsExactly(second);
        assertThat(log.readFrom(2)).isEmpty();
        assertThat(log.getEpoch()).isEqualTo(epoch);
    }

    @Test
    void rollbackKeepsLaterRecordsAndStartsNewEpoch() {
        log.append(first);
        log.append(second);
        int epoch = log.getEpoch();

        log.rollBack(first::equals);

        assertThat(log.getEpoch()).isNotEqualTo(epoch);
        assertThat(log.append(third)).isEqualTo(1);
        assertThat(log.readFrom(0)).containsExactly(second, third);
    }

    private Event.Change createChange(int value) {
        return store.createChange(store.add(GenericRowData.of(value)), 0, null, 0);
    }
}
