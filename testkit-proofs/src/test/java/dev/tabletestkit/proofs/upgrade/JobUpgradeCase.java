package dev.tabletestkit.proofs.upgrade;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.proofs.RealCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;

/** Two versions of a job, each a list of statements over the tables `a` and `b`. */
public record JobUpgradeCase(String name, List<String> before, List<String> after) {
    /** Functions from a table name to its connector options. */
    public record ConnectorOptions(UnaryOperator<String> source, UnaryOperator<String> sink) {
        public static final ConnectorOptions BUILT_IN =
                new ConnectorOptions(
                        table -> "'connector' = 'datagen', 'rows-per-second' = '5'",
                        table -> "'connector' = 'blackhole'");
    }

    private static final Pattern SETTING = Pattern.compile("SET '(.*?)' = '(.*)'");

    /** A statement that is a bare query writes to the table `result`. */
    public static JobUpgradeCase of(String name, String before, String after) {
        return new JobUpgradeCase(
                name, List.of(before.split("; ", -1)), List.of(after.split("; ", -1)));
    }

    private static List<String> buildScript(
            List<String> version, ConnectorOptions connectors, Path planDirectory) {
        List<String> statements = new ArrayList<>();
        for (String table : List.of("a", "b")) {
            statements.add(
                    "CREATE TABLE %s (k INT, x INT, y INT, big BIGINT, s STRING, ts TIMESTAMP(3), seen AS PROCTIME(), WATERMARK FOR ts AS ts) WITH (%s)"
                            .formatted(table, connectors.source().apply(table)));
        }
        for (String table : List.of("first_sink", "second_sink")) {
            statements.add(
                    "CREATE TABLE %s (k INT, n BIGINT) WITH (%s)"
                            .formatted(table, connectors.sink().apply(table)));
        }
        version.forEach(statement ->
                statements.add(
                        statement.startsWith("SELECT")
                                ? "CREATE TABLE `result` WITH ("
                                        + connectors.sink().apply("result")
                                        + ") AS "
                                        + statement
                                : statement.replace("<plans>", planDirectory.toString())));
        return statements;
    }

    private static void startJob(List<String> statements, TableKit kit) {
        kit.executeScript(String.join(";\n", statements));
    }

    /** Adds several rows per key and window, so that restored state affects later results. */
    private static void addRows(TableKit kit) {
        for (int i = 1; i <= 4; i++) {
            for (String table : List.of("a", "b")) {
                kit.table(table)
                        .add(insert(1, i, 10 * i, 100L * i, "s" + i, "2026-03-01 10:00:0" + i));
            }
        }
    }

    /** Returns why the kit rejects the upgrade, or empty if the new version restores. */
    public Optional<String> findKitRejection(ConnectorOptions connectors, Path planDirectory) {
        try (TableKit kit = TableKit.create()) {
            startJob(buildScript(before, connectors, planDirectory), kit);
            addRows(kit);
            try {
                kit.upgrade(next -> startJob(buildScript(after, connectors, planDirectory), next));
                return Optional.empty();
            } catch (JobFailedException rejection) {
                return Optional.of(rejection.getMessage());
            }
        }
    }

    public boolean survivesUpgrade(Path planDirectory) {
        try (TableKit kit = TableKit.create()) {
            startJob(buildScript(after, ConnectorOptions.BUILT_IN, planDirectory), kit);
            addRows(kit);
            assertThat(kit.output("result"))
                    .survivesUpgradeFrom(old ->
                            startJob(
                                    buildScript(before, ConnectorOptions.BUILT_IN, planDirectory),
                                    old));
            return true;
        } catch (AssertionError failure) {
            assertThat(failure).hasMessageStartingWith("An upgrade after step");
            return false;
        }
    }

    /** Plans both versions, which must be bare queries, without running them. */
    public void planOnly(ConnectorOptions connectors) {
        for (List<String> version : List.of(before, after)) {
            StreamTableEnvironment env =
                    StreamTableEnvironment.create(
                            StreamExecutionEnvironment.createLocalEnvironment(1));
            env.executeSql(buildScript(version, connectors, Path.of("")).get(0));
            env.toChangelogStream(env.sqlQuery(version.get(0)));
        }
    }

    /** Takes a real savepoint of the old version, and returns why the new one fails to restore. */
    public Optional<String> findFlinkRejection(ConnectorOptions connectors, Path directory)
            throws Exception {
        JobClient old = submit(buildScript(before, connectors, directory), Map.of());
        assertThat(awaitStartupFailure(old)).isEmpty();
        String savepoint =
                old.triggerSavepoint(directory.toUri().toString(), SavepointFormatType.CANONICAL)
                        .get();
        old.cancel().get();
        try {
            JobClient next =
                    submit(
                            buildScript(after, connectors, directory),
                            Map.of("execution.state-recovery.path", savepoint));
            Optional<String> failure = awaitStartupFailure(next);
            if (failure.isEmpty()) {
                next.cancel().get();
            }
            return failure;
        } catch (RuntimeException e) {
            // Any other exception indicates an error in the statements.
            assertThat(e).hasStackTraceContaining("JobInitializationException");
            return Optional.of(ExceptionUtils.getRootCauseMessage(e));
        }
    }

    private static JobClient submit(List<String> statements, Map<String, String> extraSettings)
            throws Exception {
        Map<String, String> settings = new HashMap<>(extraSettings);
        settings.put("restart-strategy.type", "none");
        statements.stream()
                .map(SETTING::matcher)
                .filter(Matcher::matches)
                .forEach(setting -> settings.put(setting.group(1), setting.group(2)));
        TableEnvironmentImpl env = (TableEnvironmentImpl) RealCluster.createEnvironment(settings);
        // Each deployment uses a new JVM, whose planner numbers nodes from 1.
        env.getPlanner()
                .getClass()
                .getClassLoader()
                .loadClass("org.apache.flink.table.planner.plan.nodes.exec.ExecNodeContext")
                .getMethod("resetIdCounter")
                .invoke(null);
        return statements.stream()
                .filter(statement -> !statement.startsWith("SET"))
                .map(env::executeSql)
                .toList()
                .stream()
                .flatMap(result -> result.getJobClient().stream())
                .findFirst()
                .orElseThrow();
    }

    /** A task is RUNNING only after it has restored its state and opened its operators. */
    private static Optional<String> awaitStartupFailure(JobClient job) throws Exception {
        CompletableFuture<JobExecutionResult> result = job.getJobExecutionResult();
        while (true) {
            AccessExecutionGraph graph =
                    RealCluster.getCluster().getExecutionGraph(job.getJobID()).get();
            if (graph.getState() == JobStatus.RUNNING
                    && StreamSupport.stream(graph.getAllExecutionVertices().spliterator(), false)
                            .allMatch(task -> task.getExecutionState() == ExecutionState.RUNNING)) {
                return Optional.empty();
            }
            if (result.isDone()) {
                return Optional.of(ExceptionUtils.getRootCauseMessage(catchThrowable(result::get)));
            }
        }
    }

    /** Asserts that Flink and the kit agree, and returns whether the job restores. */
    public boolean assertSameRestoreResult(ConnectorOptions connectors, Path directory)
            throws Exception {
        Optional<String> flinkRejection = findFlinkRejection(connectors, directory);
        Optional<String> kitRejection = findKitRejection(connectors, directory);
        assertThat(kitRejection.isEmpty())
                .as("%s%n%s%nFlink: %s%nThe kit: %s", before, after, flinkRejection, kitRejection)
                .isEqualTo(flinkRejection.isEmpty());
        return flinkRejection.isEmpty();
    }

    @Override
    public String toString() {
        return name;
    }
}
