package dev.tabletestkit.proofs.connectors;

import static java.util.stream.Collectors.joining;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.plan.JobTopology;
import dev.tabletestkit.internal.session.Session;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamStatementSet;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** A job's statements, to be planned but not run by both plain Flink and the kit. */
record PlanComparisonJob(String tables, List<String> inserts, Map<String, String> settings) {

    /** Either the planned operators or the rejection message. */
    record Outcome(List<String> operators, String rejection) {
        boolean isAccepted() {
            return rejection.isEmpty();
        }
    }

    PlanComparisonJob(String tables, String... inserts) {
        this(tables, List.of(inserts), Map.of());
    }

    PlanComparisonJob withSetting(String key, String value) {
        Map<String, String> merged = new TreeMap<>(settings);
        merged.put(key, value);
        return new PlanComparisonJob(tables, inserts, merged);
    }

    String toScript() {
        return settings.entrySet().stream()
                        .map(setting ->
                                "SET '%s' = '%s';\n"
                                        .formatted(setting.getKey(), setting.getValue()))
                        .collect(joining())
                + tables
                + "\nEXECUTE STATEMENT SET BEGIN\n"
                + String.join(";\n", inserts)
                + ";\nEND;\n";
    }

    Outcome planWithFlink() {
        try {
            Configuration configuration = Configuration.fromMap(settings);
            StreamExecutionEnvironment execution = new StreamExecutionEnvironment(configuration);
            StreamTableEnvironment env =
                    StreamTableEnvironment.create(
                            execution,
                            EnvironmentSettings.newInstance()
                                    .withConfiguration(configuration)
                                    .build());
            tables.lines().forEach(env::executeSql);
            StreamStatementSet set = env.createStatementSet();
            inserts.forEach(set::addInsertSql);
            set.attachAsDataStream();
            return new Outcome(describeOperators(JobTopology.of(execution.getStreamGraph())), "");
        } catch (RuntimeException e) {
            return toRejectedOutcome(e);
        }
    }

    Outcome planWithKit() {
        try (TableKit kit = TableKit.create()) {
            kit.executeScript(toScript());
            return new Outcome(
                    Session.of(kit).getJobs().getStartedJobs().get(0).plan()
                                    instanceof DirectPlan plan
                            ? describeOperators(plan.getTopology())
                            : List.of(),
                    "");
        } catch (RuntimeException e) {
            return toRejectedOutcome(e);
        }
    }

    private static Outcome toRejectedOutcome(RuntimeException e) {
        return new Outcome(
                List.of(),
                ExceptionUtils.getThrowableList(e).stream()
                        .map(Throwable::toString)
                        .collect(joining("\n")));
    }

    /**
     * An id hashes the operator's position, chains and input ids. Only planner-generated operators
     * have comparable names.
     */
    private static List<String> describeOperators(JobTopology topology) {
        return topology.byNode().values().stream()
                .map(operator ->
                        "%s %s x%d%s"
                                .formatted(
                                        operator.id().substring(0, 8),
                                        operator.name()
                                                        .matches(
                                                                "(?!Source|Sink)[A-Za-z]+\\[\\d+]|SinkMaterializer.*")
                                                ? operator.name().replaceAll("\\[.*", "")
                                                : "connector",
                                        operator.parallelism(),
                                        operator.chained() ? " chained" : ""))
                .sorted()
                .toList();
    }
}
