package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Engine;
import dev.tabletestkit.TableKit;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Later assertions and kits see the current values of anything that user code reads. */
class CacheStalenessTest extends KitTestBase {
    private static int rate;
    private static final ThreadLocal<Integer> CALLS = ThreadLocal.withInitial(() -> 0);

    public static class TimesRate extends ScalarFunction {
        public int eval(Integer value) {
            return value * rate;
        }
    }

    public static class TypedByRate extends ScalarFunction {
        @Override
        public TypeInference getTypeInference(DataTypeFactory types) {
            return TypeInference.newBuilder()
                    .outputTypeStrategy(TypeStrategies.explicit(DataTypes.VARCHAR(rate)))
                    .build();
        }

        public String eval(Integer value) {
            return "x";
        }
    }

    public static class Times extends ScalarFunction {
        private int factor;

        public int eval(Integer value) {
            return value * factor;
        }
    }

    public static class SpecializedByRate extends Times implements SpecializedFunction {
        @Override
        public UserDefinedFunction specialize(SpecializedContext context) {
            Times specialized = new Times();
            specialized.factor = rate;
            return specialized;
        }
    }

    public static class ThreadLocalCounter extends ScalarFunction {
        public int eval(Integer value) {
            CALLS.set(CALLS.get() + 1);
            return CALLS.get();
        }
    }

    private TableKit openKitWithFunction(Engine engine, UserDefinedFunction function) {
        TableKit kit = openKit(TableKit.builder().engine(engine));
        kit.createTable("t", "v INT").add(insert(10));
        kit.env().createTemporarySystemFunction("f", function);
        return kit;
    }

    @ParameterizedTest
    @CsvSource({"DIRECT, f(v)", "DIRECT, f(10)", "MINI_CLUSTER, f(v)", "MINI_CLUSTER, f(10)"})
    void everyAssertionRerunsQuery(Engine engine, String call) {
        Table table =
                openKitWithFunction(engine, new TimesRate())
                        .env()
                        .sqlQuery("SELECT " + call + " FROM t");

        rate = 2;
        assertThat(table).rows().containsExactly(rowOf(20));
        rate = 3;
        assertThat(table).rows().containsExactly(rowOf(30));
    }

    @Test
    void inferredFunctionTypeIsNotReused() {
        for (int length : List.of(2, 3)) {
            rate = length;
            TableKit kit = openKitWithFunction(Engine.DIRECT, new TypedByRate());
            kit.executeScript("CREATE VIEW w AS SELECT f(v) AS x FROM t");

            assertThat(kit.env().sqlQuery("SELECT f(v) AS x FROM t"))
                    .hasSchema("x VARCHAR(" + length + ")");
            assertThat(kit.from("w")).hasSchema("x VARCHAR(" + length + ")");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"DIRECT", "MINI_CLUSTER"})
    void specializedFunctionIsNotReused(Engine engine) {
        for (int factor : List.of(2, 3)) {
            rate = factor;

            assertThat(
                            openKitWithFunction(engine, new SpecializedByRate())
                                    .observe("SELECT f(v) FROM t"))
                    .containsExactly(insert(10 * factor));
        }
    }

    @Test
    void functionInstanceIsCapturedAtPlanning() {
        for (int factor : List.of(2, 3)) {
            Times function = new Times();
            TableKit kit = openKitWithFunction(Engine.DIRECT, function);
            Table query = kit.env().sqlQuery("SELECT f(v) FROM t");
            kit.env().dropTemporarySystemFunction("f");

            function.factor = factor;
            assertThat(query).rows().containsExactly(rowOf(10 * factor));
            function.factor = -factor;
            assertThat(query).rows().containsExactly(rowOf(-10 * factor));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"DIRECT", "MINI_CLUSTER"})
    void threadLocalDoesNotOutliveRun(Engine engine) {
        for (int kitIndex = 0; kitIndex < 3; kitIndex++) {
            try (TableKit kit = openKitWithFunction(engine, new ThreadLocalCounter())) {
                assertThat(kit.env().sqlQuery("SELECT f(v) FROM t"))
                        .rows()
                        .containsExactly(rowOf(1));
                assertThat(kit.observe("SELECT f(v) FROM t")).containsExactly(insert(1));
            }
        }
    }

    @Test
    void threadLocalSetByLambdaDoesNotOutliveRun() {
        for (int kitIndex = 0; kitIndex < 3; kitIndex++) {
            try (TableKit kit = openKitWithFunction(Engine.DIRECT, new Times())) {
                DataStream<Row> calls =
                        kit.env()
                                .toDataStream(kit.from("t"))
                                .map(row -> {
                                    CALLS.set(CALLS.get() + 1);
                                    return Row.of(CALLS.get());
                                })
                                .returns(Types.ROW(Types.INT));

                assertThat(calls).containsExactly(insert(1));
            }
        }
    }

    @Test
    void viewChainHasFixedSizeCacheKey() {
        for (int kitIndex = 0; kitIndex < 2; kitIndex++) {
            TableKit kit = openKitWithFunction(Engine.DIRECT, new Times());
            String view = "t";
            for (int i = 0; i < 30; i++) {
                kit.env()
                        .createTemporaryView(
                                "view" + i, kit.env().sqlQuery("SELECT v + 1 AS v FROM " + view));
                view = "view" + i;
            }

            assertThat(kit.from(view)).rows().containsExactly(rowOf(40));
        }
    }
}
