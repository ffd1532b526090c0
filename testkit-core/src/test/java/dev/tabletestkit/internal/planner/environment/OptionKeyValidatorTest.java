package dev.tabletestkit.internal.planner.environment;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.TableKit;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.api.config.OptimizerConfigOptions;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionKeyValidatorTest {
    @ParameterizedTest
    @CsvSource({
        "table.exec.state.tll, table.exec.state.ttl",
        "table.exec.state-ttl, table.exec.state.ttl",
        "tabel.exec.state.ttl, table.exec.state.ttl",
        "Table.Exec.State.TTL, table.exec.state.ttl",
        "table.exec.mini_batch.enable, table.exec.mini-batch.enabled",
        "pipeline.nmae, pipeline.name",
        "paralelism.default, parallelism.default"
    })
    void misspelledKeyIsRejectedWhereverItIsSet(String misspelled, String suggestion) {
        assertThatThrownBy(() -> TableKit.builder().config(misspelled, "1").build())
                .hasMessageContainingAll(misspelled, "'" + suggestion + "'");
        try (TableKit kit = TableKit.create()) {
            assertThatThrownBy(() -> kit.executeScript("\nSET '" + misspelled + "' = '1'"))
                    .hasMessageContainingAll("script:2:5", "'" + suggestion + "'");

            kit.env().getConfig().set(misspelled, "1");
            assertThatThrownBy(() -> kit.observe("VALUES (1)"))
                    .hasMessageContaining("'" + suggestion + "'");
        }
    }

    @Test
    void unrelatedKeysAreAccepted() {
        List<String> keys =
                List.of(
                        "table.exec.sink.require-on-conflict",
                        "table.exec.legacy-transformation-uids",
                        "my.state.ttl",
                        "stage.backend",
                        "pipeline.global-job-parameters.a",
                        "sql-client.execution.result-mode",
                        "table.exec.something-of-flink-3");

        assertThatCode(() -> OptionKeyValidator.validateKeys(keys)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                TableConfigOptions.class,
                ExecutionConfigOptions.class,
                OptimizerConfigOptions.class,
                PipelineOptions.class,
                ExecutionOptions.class
            })
    void knownKeysCoverCurrentFlinkVersion(Class<?> optionsClass) throws IllegalAccessException {
        List<String> keys = new ArrayList<>();
        for (Field field : optionsClass.getFields()) {
            if (field.get(null) instanceof ConfigOption<?> option
                    && !option.key().startsWith("jobmanager")) {
                keys.add(option.key());
            }
        }

        assertThat(OptionKeyValidator.KNOWN_KEYS).containsAll(keys);
    }
}
