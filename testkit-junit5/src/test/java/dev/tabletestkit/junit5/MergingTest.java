package dev.tabletestkit.junit5;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.junit5.SampleTestRunner.assertPasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.Engine;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.Watermarks;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class MergingTest {

    @Test
    void fixturesApplyFromOutermostToInnermost() {
        assertPasses(Outer.class, 1);
    }

    @Retention(RetentionPolicy.RUNTIME)
    @FlinkTableTest
    @Fixture(name = "t", schema = "n INT", rows = "| n |\n| 1 |")
    @interface WithTable {}

    @WithTable
    @Fixture(name = "t", rows = "| n |\n| 2 |")
    abstract static class Base {
        @Nested
        @WithTable
        @Fixture(name = "t", rows = "| n |\n| 5 |")
        class Inner {
            @Test
            @Fixture(name = "t", rows = "| n |\n| 6 |")
            @Fixture(name = "t", rows = "| n |\n| 6 |")
            @Fixture(name = "t", rows = "| n |\n| 7 |")
            void test(@InjectTable("t") Table table) {
                assertThat(table)
                        .changelog()
                        .containsExactly(
                                IntStream.of(1, 2, 3, 4, 5, 6, 6, 7)
                                        .mapToObj(n -> insert(n))
                                        .toArray(Row[]::new));
            }
        }
    }

    @Fixture(name = "t", rows = "| n |\n| 3 |")
    interface Mixin {}

    @Fixture(name = "t", rows = "| n |\n| 4 |")
    static class Outer extends Base implements Mixin {}

    @Test
    void listsMergeAndInnermostValueWins() {
        assertPasses(Settings.class, 2);
    }

    @Retention(RetentionPolicy.RUNTIME)
    @FlinkTableTest(scripts = "copy.sql", variables = "factor=2", clock = "2020-01-01T00:00:00Z")
    @interface CopyJob {}

    @FlinkTableTest(
            variables = "factor=3",
            config = "pipeline.name=a=b",
            watermarks = Watermarks.MANUAL)
    @CopyJob
    @Fixture(name = "numbers", resource = "numbers.csv", rows = "| n |\n| 3 |")
    static class Settings {
        @Test
        void classSettingsApply(TableKit kit, @InjectTable("scaled") Table view) {
            assertThat(kit.output("copies")).containsExactly(insert(3), insert(6), insert(9));
            assertThat(view).rows().hasSize(3);
            assertThat(kit.env().getConfig().getConfiguration().toMap())
                    .containsEntry("pipeline.name", "a=b");
        }

        @Test
        @FlinkTableTest(
                scripts = "copy.sql",
                setup = Functions.class,
                variables = "factor = tenfold(1)",
                clock = "2026-03-01T10:00:00Z",
                timeout = "PT1M")
        @Fixture(
                name = "events",
                schema = "ts TIMESTAMP(3), WATERMARK FOR ts AS ts",
                rows = "| ts |\n| 2026-03-01 09:00:00 |\n| 2026-03-01 09:30:00 |")
        void methodSettingsOverrideClass(TableKit kit) {
            assertThat(kit.output("copies")).containsExactly(insert(10), insert(20), insert(30));
            assertThat(kit.observe("SELECT CURRENT_TIMESTAMP, CURRENT_WATERMARK(ts) FROM events"))
                    .containsExactly(
                            insert("2026-03-01 10:00:00", null),
                            insert("2026-03-01 10:00:00", null));
        }
    }

    static class Functions implements Consumer<TableKit> {
        @Override
        public void accept(TableKit kit) {
            kit.env().createTemporarySystemFunction("tenfold", Tenfold.class);
        }
    }

    public static class Tenfold extends ScalarFunction {
        public Integer eval(Integer n) {
            return n * 10;
        }
    }

    @Test
    void scriptInsertIsPlannedWithFixtureModes() {
        assertPasses(Modes.class, 2);
    }

    @CopyJob
    static class Modes {
        @Test
        @Fixture(name = "numbers", rows = "| op | n |\n| +I | 1 |\n| -D | 1 |")
        void modeIsInferredFromRows(TableKit kit) {
            assertThat(kit.output("copies")).containsExactly(insert(2), delete(2));
        }

        @Test
        @Fixture(
                name = "numbers",
                reads = {RowKind.INSERT, RowKind.DELETE})
        @Fixture(name = "appends", schema = "n INT", accepts = RowKind.INSERT)
        void modeIsSetByAttributes(TableKit kit) {
            kit.table("numbers").add(insert(1), delete(1));

            assertThat(kit.output("copies")).containsExactly(insert(2), delete(2));
            assertThatThrownBy(
                            () -> kit.env().executeSql("INSERT INTO appends SELECT n FROM numbers"))
                    .hasMessageContaining("doesn't support consuming");
        }
    }

    @Test
    void annotationOverridesSuiteDefault() {
        assertPasses(
                Defaults.class,
                2,
                Map.of("tabletestkit.engine", "direct", "tabletestkit.timeout", "2 min"));
    }

    @FlinkTableTest(runtimeMode = RuntimeExecutionMode.BATCH)
    @Fixture(name = "t", schema = "n INT", rows = "| n |\n| 1 |\n| 2 |")
    static class Defaults {
        @Test
        void suiteDefaultApplies(TableEnvironment env) {
            assertThatThrownBy(() ->
                            assertThat(env.sqlQuery("SELECT SUM(n) FROM t")).rows().hasSize(1))
                    .hasMessageContaining("DIRECT");
        }

        @Test
        @FlinkTableTest(engine = Engine.AUTO)
        void suiteDefaultIsOverridden(TableEnvironment env) {
            assertThat(env.sqlQuery("SELECT SUM(n) FROM t")).changelog().containsExactly(insert(3));
        }
    }
}
