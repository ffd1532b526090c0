package dev.tabletestkit.junit5;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.junit5.SampleTestRunner.runAndGetFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tabletestkit.Engine;
import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.table.api.Table;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MisuseTest {

    static Stream<Arguments> misuses() {
        return Stream.of(
                arguments(
                        UnknownTable.class,
                        List.of(
                                "@InjectTable(\"order\") on a parameter of UnknownTable.test",
                                "orders",
                                "Declare the table")),
                arguments(
                        WrongType.class,
                        List.of(
                                "@InjectTable(\"orders\") on a parameter of WrongType.test",
                                "or FixtureTable, but is java.lang.String")),
                arguments(UnnamedTable.class, List.of("UnnamedTable.test", "needs @InjectTable")),
                arguments(
                        StaticField.class,
                        List.of("on StaticField.orders", "neither static nor final")),
                arguments(TooEarly.class, List.of("TooEarly.once", "Move the parameter")),
                arguments(
                        Duplicate.class,
                        List.of(
                                "@Fixture(name = \"orders\") on Duplicate",
                                "already declared by @Fixture(name = \"orders\") on WithOrders",
                                "Omit the schema")),
                arguments(
                        NoSchema.class,
                        List.of(
                                "@Fixture(name = \"sales\") on NoSchema",
                                "Give the fixture a schema")),
                arguments(
                        BadSchema.class,
                        List.of("@Fixture(name = \"sales\") on BadSchema", "INTT")),
                arguments(
                        BadValue.class,
                        List.of("@Fixture(name = \"orders\") on BadValue", "id", "seven")),
                arguments(NoKit.class, List.of("NoKit.test", "Add @FlinkTableTest")),
                arguments(
                        BadPair.class,
                        List.of("@FlinkTableTest on BadPair", "entry 2 of config", "key=value")),
                arguments(TwoEngines.class, List.of("on TwoEngines", "engine takes one value")),
                arguments(
                        BadClock.class,
                        List.of("on BadClock: clock must be an instant", "\"noon\"")),
                arguments(
                        BadTimeout.class,
                        List.of("on BadTimeout: timeout must be a positive duration", "\"soon\"")),
                arguments(BadSetup.class, List.of("setup = Unfinished.class", "static class")),
                arguments(NoScript.class, List.of("sql/missing.sql")));
    }

    @ParameterizedTest
    @MethodSource("misuses")
    void misuseErrorNamesLocationAndFix(Class<?> sample, List<String> expectedParts) {
        assertThat(runAndGetFailure(sample))
                .hasMessageContainingAll(expectedParts.toArray(String[]::new));
    }

    @Test
    void invalidSuiteDefaultIsReported() {
        assertThat(runAndGetFailure(Orders.class, Map.of("tabletestkit.engine", "fast")))
                .hasMessageContainingAll("tabletestkit.engine", "MINI_CLUSTER", "\"fast\"");
    }

    @Test
    void fieldSharedByConcurrentTestsIsRejected() {
        assertThat(runAndGetFailure(SharedField.class, SampleTestRunner.PARALLEL))
                .hasMessageContainingAll("SharedField.orders", "Inject the table as a parameter");
    }

    @FlinkTableTest
    @Fixture(name = "orders", schema = "id INT")
    abstract static class WithOrders {}

    static class Orders extends WithOrders {
        @Test
        void test() {}
    }

    static class UnknownTable extends WithOrders {
        @Test
        void test(@InjectTable("order") Table table) {}
    }

    static class WrongType extends WithOrders {
        @Test
        void test(@InjectTable("orders") String table) {}
    }

    static class UnnamedTable extends WithOrders {
        @Test
        void test(FixtureTable orders) {}
    }

    static class StaticField extends Orders {
        @InjectTable("orders")
        static Table orders;
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    @Execution(ExecutionMode.CONCURRENT)
    static class SharedField extends Orders {
        @InjectTable("orders")
        Table orders;
    }

    static class TooEarly extends Orders {
        @BeforeAll
        static void once(TableKit kit) {}
    }

    @Fixture(name = "orders", schema = "id BIGINT")
    static class Duplicate extends Orders {}

    @Fixture(name = "sales")
    static class NoSchema extends Orders {}

    @Fixture(name = "sales", schema = "id INTT")
    static class BadSchema extends Orders {}

    @Fixture(name = "orders", rows = "| id |\n| seven |")
    static class BadValue extends Orders {}

    @Fixture(name = "a", schema = "id INT")
    @Fixture(name = "b", schema = "id INT")
    static class NoKit {
        @Test
        void test() {}
    }

    @FlinkTableTest(config = {"a=b", "pipeline.name: x"})
    static class BadPair extends Orders {}

    @FlinkTableTest(engine = {Engine.DIRECT, Engine.MINI_CLUSTER})
    static class TwoEngines extends Orders {}

    @FlinkTableTest(clock = "noon")
    static class BadClock extends Orders {}

    @FlinkTableTest(timeout = "soon")
    static class BadTimeout extends Orders {}

    @FlinkTableTest(setup = Unfinished.class)
    static class BadSetup extends Orders {}

    abstract static class Unfinished implements Consumer<TableKit> {}

    @FlinkTableTest(scripts = "sql/missing.sql")
    static class NoScript extends Orders {}
}
