package dev.tabletestkit.internal.runtime.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelismConfigSelectorTest {

    private static final int COUNT = 2000;

    @ParameterizedTest
    @ValueSource(ints = {-1, 128})
    void separatesEveryPairOfRowsAndKeys(int declaredMaxParallelism) {
        ChannelScheduler scheduler = new ChannelScheduler(Schedule.IN_ORDER, null);
        for (int i = 0; i < COUNT; i++) {
            scheduler.getStatistics().recordKey("operator", declaredMaxParallelism, i);
            int _ = scheduler.selectSourceSubtask(i, 2);
            int _ = scheduler.selectRebalanceChannel(i, 2);
        }

        List<ParallelismConfig> configs =
                new ParallelismConfigSelector(scheduler.getStatistics(), 1)
                        .selectAfter(ParallelismConfig.of(2))
                        .required();

        assertAllSeparated(
                configs,
                (placement, key) ->
                        KeyGroupRangeAssignment.assignKeyToParallelOperator(
                                key,
                                placement.getKeyGroupCount(declaredMaxParallelism),
                                placement.getSubtaskCount(declaredMaxParallelism)));
        assertAllSeparated(
                configs,
                (placement, row) -> {
                    scheduler.setPlacement(placement);
                    return scheduler.selectSourceSubtask(row, placement.parallelism());
                });
        assertAllSeparated(
                configs,
                (placement, row) -> {
                    scheduler.setPlacement(placement);
                    return scheduler.selectRebalanceChannel(row, placement.parallelism());
                });
    }

    private static void assertAllSeparated(
            List<ParallelismConfig> configs,
            BiFunction<ParallelismConfig, Integer, Integer> selectSubtask) {
        assertThat(
                        IntStream.range(0, COUNT)
                                .mapToObj(i ->
                                        configs.stream()
                                                .map(placement -> selectSubtask.apply(placement, i))
                                                .toList())
                                .distinct()
                                .count())
                .isEqualTo(COUNT);
    }
}
