package dev.tabletestkit.examples.basics;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@FlinkTableTest
@Fixture(
        name = "t_order",
        schema = "name STRING, price DOUBLE, username STRING",
        resource = "t_order.csv")
class RowKindsTest {
    private static final String FILTER = "SELECT price, username FROM %s WHERE price > 60";
    private static final String FILTERED =
            """
            | op | price | username |
            | +I |    80 | 李雷     |
            | +I |    90 | 韩梅梅   |
            | +I |    70 | 韩梅梅   |
            | +I |   100 | 李雷     |
            | +I |   100 | lucy     |
            | +I |   120 | lucy     |
            """;

    private static final String AVERAGE =
            "SELECT username, AVG(price) AS mean FROM %s WHERE price > 60 GROUP BY username";
    private static final String AVERAGED =
            """
            | op | username | mean |
            | +I | 李雷     |   80 |
            | +I | 韩梅梅   |   90 |
            | -U | 韩梅梅   |   90 |
            | +U | 韩梅梅   |   80 |
            | -U | 李雷     |   80 |
            | +U | 李雷     |   90 |
            | +I | lucy     |  100 |
            | -U | lucy     |  100 |
            | +U | lucy     |  110 |
            """;

    private StreamTableEnvironment env;
    private Table filtered;
    private Table averaged;

    @BeforeEach
    void defineQueries(StreamTableEnvironment env) {
        this.env = env;
        filtered = env.sqlQuery(FILTER.formatted("t_order"));
        averaged = env.sqlQuery(AVERAGE.formatted("t_order"));
    }

    @Test
    void aFilterOnlyInserts() {
        assertThat(filtered).isInsertOnly();
        assertThat(filtered).changelog().containsExactly(FILTERED);
    }

    @Test
    void anAverageRetractsEachValueThatItReplaces() {
        assertThat(averaged).isUpdating();
        assertThat(averaged).changelog().containsExactly(AVERAGED);
    }

    @Test
    @FlinkTableTest(realConnectors = "filesystem")
    void aRealCsvFileGivesTheSameChanges(@TempDir Path directory) throws IOException {
        Path file =
                Files.writeString(
                        directory.resolve("orders.csv"),
                        """
                        book,80,李雷
                        pen,50,李雷
                        bag,90,韩梅梅
                        lamp,70,韩梅梅
                        chair,100,李雷
                        mug,60,lucy
                        desk,100,lucy
                        shelf,120,lucy
                        """);
        env.executeSql(
                """
                CREATE TABLE from_file (name STRING, price DOUBLE, username STRING)
                WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'csv')
                """
                        .formatted(file.toUri()));

        assertThat(env.sqlQuery(AVERAGE.formatted("from_file")))
                .changelog()
                .containsExactly(AVERAGED);
    }

    @Test
    void aViewOverADataStreamIsCheckedTheSameWay(StreamExecutionEnvironment execution) {
        RowTypeInfo type =
                new RowTypeInfo(
                        new TypeInformation<?>[] {Types.STRING, Types.DOUBLE, Types.STRING},
                        new String[] {"name", "price", "username"});
        DataStream<Row> orders =
                execution.fromData(
                        type,
                        Row.of("book", 80.0, "李雷"),
                        Row.of("pen", 50.0, "李雷"),
                        Row.of("bag", 90.0, "韩梅梅"),
                        Row.of("lamp", 70.0, "韩梅梅"),
                        Row.of("chair", 100.0, "李雷"),
                        Row.of("mug", 60.0, "lucy"),
                        Row.of("desk", 100.0, "lucy"),
                        Row.of("shelf", 120.0, "lucy"));
        env.createTemporaryView("from_stream", orders);

        assertThat(env.sqlQuery(FILTER.formatted("from_stream")))
                .changelog()
                .containsExactly(FILTERED);
    }

    @Test
    void aTableConvertedToADataStreamCanBeChecked() {
        assertThat(env.toDataStream(filtered)).containsExactly(FILTERED);
        assertThat(env.toChangelogStream(averaged)).containsExactly(AVERAGED);
    }

    @Test
    @SuppressWarnings("deprecation")
    void theLegacyAppendConversionWorksToo() {
        assertThat(env.toAppendStream(filtered, Row.class)).containsExactly(FILTERED);
    }

    @Test
    @SuppressWarnings("deprecation")
    void aRetractFlagIsFalseOnlyBeforeAnUpdate() throws Exception {
        List<Tuple2<Boolean, Row>> changes =
                env.toRetractStream(averaged, Row.class).executeAndCollect(100);

        assertThat(changes)
                .extracting(change -> change.f1.getKind().shortString() + " " + change.f0)
                .containsExactly(
                        "+I true",
                        "+I true",
                        "-U false",
                        "+U true",
                        "-U false",
                        "+U true",
                        "+I true",
                        "-U false",
                        "+U true");
    }

    @Test
    void anUpdatingQueryHasNoAppendConversion() {
        assertThatThrownBy(() -> env.toDataStream(averaged))
                .isInstanceOf(TableException.class)
                .hasMessageContaining("doesn't support consuming update changes");
    }
}
