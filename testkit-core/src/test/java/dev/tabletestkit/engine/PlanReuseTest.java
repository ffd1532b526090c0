package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.TableKit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test runs the same SQL twice, with one difference that a reused plan would miss. */
class PlanReuseTest extends KitTestBase {

    private static int staticAmount;

    public static class Plus extends ScalarFunction {
        private int amount;

        public Plus(int amount) {
            this.amount = amount;
        }

        public int eval(Integer value) {
            return value + amount;
        }
    }

    public static class PlusStaticField extends ScalarFunction {
        public int eval(Integer value) {
            return value + staticAmount;
        }
    }

    public static class PlusAtConstruction extends ScalarFunction {
        private final int amount = staticAmount;

        public int eval(Integer value) {
            return value + amount;
        }
    }

    private TableKit openKitWithRow(TableKit.Builder builder) {
        TableKit kit = openKit(builder);
        kit.createTable("t", "v INT").add(insert(1));
        return kit;
    }

    private static Object getSingleValue(TableKit kit, String query) {
        return getSingleValue(kit, kit.env().sqlQuery(query));
    }

    private static Object getSingleValue(TableKit kit, Table table) {
        List<Row> rows = kit.observe(table).changelog().materialize();
        assertThat(rows).hasSize(1);
        return rows.get(0).getField(0);
    }

    @Test
    void sameScriptIsPlannedOnceAndSharesNoState() {
        List<Integer> plannerCalls = new ArrayList<>();
        for (int row = 0; row < 3; row++) {
            TableKit kit = openKit(directBuilder().reuse(true));
            PlannerSpy.PLANNER_CALLS.set(0);
            kit.executeScript(
                    """
                    CREATE TABLE t (v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts);
                    CREATE TABLE sink (v INT);
                    CREATE FUNCTION spy AS '%s';
                    CREATE VIEW spied AS SELECT spy(v) AS v FROM t;
                    INSERT INTO sink SELECT SUM(v) FROM spied;
                    """
                            .formatted(PlannerSpy.class.getName()));
            kit.table("t").add(insert(row, at("10:00:00")));

            assertThat(kit.output("sink")).containsExactly(insert(row));
            plannerCalls.add(PlannerSpy.PLANNER_CALLS.get());
        }

        assertThat(plannerCalls.get(0)).isPositive();
        assertThat(plannerCalls.subList(1, 3)).containsOnly(0);
    }

    @Test
    void watermarkFunctionIsRecreatedForEachRun() {
        for (int kitIndex = 0; kitIndex < 2; kitIndex++) {
            TableKit kit = openDirectKit();
            kit.env().createTemporarySystemFunction("spy", PlannerSpy.class);
            kit.createTable(
                            "t",
                            "v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS TIMESTAMPADD(SECOND, -spy(v), ts)")
                    .add(insert(0, at("10:00:10")), insert(0, at("10:00:20")));

            assertThat(kit.env().sqlQuery("SELECT CURRENT_WATERMARK(ts) FROM t"))
                    .rows()
                    .containsExactly(rowOf((Object) null), rowOf(at("10:00:10")));
        }
    }

    @Test
    void eachKitPlansIfReuseIsDisabled() {
        for (int kitIndex = 0; kitIndex < 2; kitIndex++) {
            TableKit kit = openKitWithRow(directBuilder().reuse(false));
            PlannerSpy.PLANNER_CALLS.set(0);

            assertThat(
                            getSingleValue(
                                    kit,
                                    kit.env().from("t").select(call(PlannerSpy.class, $("v")))))
                    .isEqualTo(1);
            assertThat(PlannerSpy.PLANNER_CALLS).hasPositiveValue();
        }
    }

    @Test
    void directEngineReplaysReusePlan() {
        TableKit kit = openKitWithRow(directBuilder().reuse(true));
        Table spied = kit.env().from("t").select(call(PlannerSpy.class, $("v")).as("replayed"));
        assertThat(spied).rows().hasSize(1);
        PlannerSpy.PLANNER_CALLS.set(0);

        assertThat(spied).survivesRestart().isIndependentOfArrivalOrder();

        assertThat(PlannerSpy.PLANNER_CALLS).hasValue(0);
    }

    @Test
    void differentSettingPreventsReuse() {
        String query = "SELECT CAST(TO_TIMESTAMP_LTZ(v, 0) AS STRING) FROM t";
        TableKit kit = openKitWithRow(directBuilder());
        Table table = kit.env().sqlQuery(query);
        assertThat(table).rows().containsExactly(rowOf("1970-01-01 00:00:01.000"));

        assertThat(
                        getSingleValue(
                                openKitWithRow(
                                        directBuilder()
                                                .config("table.local-time-zone", "Asia/Tokyo")),
                                query))
                .isEqualTo("1970-01-01 09:00:01.000");
        kit.env().getConfig().setLocalTimeZone(ZoneId.of("Asia/Dubai"));
        assertThat(table).rows().containsExactly(rowOf("1970-01-01 04:00:01.000"));
    }

    @Test
    void differentSchemaPreventsReuse() {
        for (int factor : List.of(2, 3)) {
            TableKit kit = openDirectKit();
            kit.createTable("t", "v INT, w AS v * " + factor).add(insert(1));

            assertThat(getSingleValue(kit, "SELECT w FROM t")).isEqualTo(factor);
        }
    }

    @Test
    void differentChangelogModePreventsReuse() {
        TableKit declared = openKitWithRow(directBuilder());
        declared.table("t").reads(ChangelogMode.all());
        TableKit inferred = openKitWithRow(directBuilder());
        inferred.table("t").add(delete(1));

        assertThat(openKitWithRow(directBuilder()).env().sqlQuery("SELECT v FROM t"))
                .isInsertOnly();
        assertThat(declared.env().sqlQuery("SELECT v FROM t")).isUpdating();
        assertThat(inferred.env().sqlQuery("SELECT v FROM t")).isUpdating();
    }

    @Test
    void differentSinkModePreventsReuse() {
        String insert = "INSERT INTO sink SELECT SUM(v) FROM t";
        TableKit lenient = openKitWithRow(directBuilder());
        lenient.createTable("sink", "v INT");
        lenient.env().executeSql(insert);
        TableKit strict = openKitWithRow(directBuilder());
        strict.createTable("sink", "v INT").accepts(ChangelogMode.insertOnly());

        assertThatThrownBy(() -> strict.env().executeSql(insert))
                .hasMessageContaining("doesn't support consuming update");
    }

    @Test
    void differentViewOrVariablePreventsReuse() {
        for (int amount : List.of(2, 3)) {
            TableKit scripted = openKitWithRow(directBuilder().variable("n", "" + amount));
            scripted.executeScript("CREATE VIEW w AS SELECT v * ${n} AS x FROM t");
            TableKit coded = openKitWithRow(directBuilder());
            coded.env()
                    .createTemporaryView(
                            "w", coded.env().from("t").select($("v").times(amount).as("x")));

            assertThat(getSingleValue(scripted, "SELECT x FROM w")).isEqualTo(amount);
            assertThat(getSingleValue(coded, "SELECT x FROM w")).isEqualTo(amount);
        }
    }

    @Test
    void errorNamesCorrectFileForIdenticalScripts(@TempDir Path directory) throws IOException {
        for (String name : List.of("first.sql", "second.sql")) {
            Path script = Files.writeString(directory.resolve(name), "SELECT v FROM nowhere;");

            assertThatThrownBy(() -> openDirectKit().executeScript(script))
                    .hasMessageContaining(name);
        }
    }

    @Test
    void differentFunctionFieldsPreventReuse() {
        Plus shared = new Plus(0);
        for (int amount : List.of(2, 3)) {
            shared.amount = amount;
            TableKit kit = openKitWithRow(directBuilder());
            kit.env().createTemporarySystemFunction("f", shared);

            assertThat(getSingleValue(kit, "SELECT f(v) FROM t")).isEqualTo(1 + amount);
            TableKit inline = openKitWithRow(directBuilder());
            assertThat(
                            getSingleValue(
                                    inline,
                                    inline.env().from("t").select(call(new Plus(amount), $("v")))))
                    .isEqualTo(1 + amount);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT folded(1) FROM t", "SELECT constructed(v) FROM t"})
    void functionEvaluatedDuringPlanningPreventsReuse(String query) {
        for (int amount : List.of(2, 3)) {
            staticAmount = amount;
            TableKit kit = openKitWithRow(directBuilder());
            Class<? extends ScalarFunction> function =
                    query.contains("folded") ? PlusStaticField.class : PlusAtConstruction.class;
            kit.env().createFunction(query.contains("folded") ? "folded" : "constructed", function);

            assertThat(getSingleValue(kit, query)).isEqualTo(1 + amount);
        }
    }

    public static class NeverFolded extends PlannerSpy {}

    @Test
    void builtInConstantFoldingAndCtasAllowReuse() {
        List<Integer> plannerCalls = new ArrayList<>();
        for (int kitIndex = 0; kitIndex < 2; kitIndex++) {
            TableKit kit = openKitWithRow(directBuilder().reuse(true));
            kit.env().createFunction("spy", NeverFolded.class);
            PlannerSpy.PLANNER_CALLS.set(0);
            kit.executeScript(
                    "CREATE TABLE sink AS SELECT spy(v) + CHAR_LENGTH(UPPER('ab')) AS n FROM t");
            assertThat(kit.output("sink")).containsExactly(insert(3));
            plannerCalls.add(PlannerSpy.PLANNER_CALLS.get());
        }

        assertThat(plannerCalls.get(0)).isPositive();
        assertThat(plannerCalls.get(1)).isZero();
    }

    @Test
    void reusedQueryKeepsOriginalViewDefinition() {
        String query = "SELECT x + 41 FROM w";
        for (int kitIndex = 0; kitIndex < 2; kitIndex++) {
            TableKit kit = openKitWithRow(directBuilder().config("pipeline.name", "never planned"));
            kit.executeScript("CREATE VIEW w AS SELECT v AS x FROM t");
            Table original = kit.env().sqlQuery(query);
            kit.executeScript("DROP VIEW w; CREATE VIEW w AS SELECT 0 AS x FROM t");

            assertThat(getSingleValue(kit, original.filter($("EXPR$0").isGreater(kitIndex))))
                    .isEqualTo(42);
            assertThat(getSingleValue(kit, query)).isEqualTo(41);
        }
    }
}
