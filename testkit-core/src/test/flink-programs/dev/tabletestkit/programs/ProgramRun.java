package dev.tabletestkit.programs;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.Engine;
import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.session.UncheckedRows;
import dev.tabletestkit.programs.ProgramSchedule.ArrivalOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.test.program.SinkTestStep;
import org.apache.flink.table.test.program.SourceTestStep;
import org.apache.flink.table.test.program.SqlTestStep;
import org.apache.flink.table.test.program.StatementSetTestStep;
import org.apache.flink.table.test.program.TableApiTestStep;
import org.apache.flink.table.test.program.TableTestProgram;
import org.apache.flink.table.test.program.TestStep;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * One run of a Flink test program on the direct engine.
 *
 * @param expectedRejection the fixture validation message for invalid rows that the program needs
 */
record ProgramRun(
        TableTestProgram program,
        ProgramSchedule schedule,
        boolean restart,
        int parallelism,
        Optional<String> expectedRejection) {

    private static final Map<String, String> STAND_IN = Map.of("connector", "stand-in");

    private static final Map<String, RowKind> KINDS =
            Map.of(
                    "I",
                    RowKind.INSERT,
                    "UB",
                    RowKind.UPDATE_BEFORE,
                    "UA",
                    RowKind.UPDATE_AFTER,
                    "D",
                    RowKind.DELETE);

    /** Returns how the sinks differ from what Flink expects, if they do. */
    Optional<String> findMismatch() {
        TableKit.Builder builder =
                TableKit.builder()
                        .engine(Engine.DIRECT)
                        .parallelism(parallelism)
                        .watermarks(schedule.watermarks());
        // Only where needed, since a kit with real connectors does not reuse plans.
        return findMismatch(
                program.id.contains("predict") ? builder.realConnectors("values") : builder);
    }

    private Optional<String> findMismatch(TableKit.Builder builder) {
        try (TableKit kit = builder.build()) {
            kit.env().getConfig().set("table.exec.sink.require-on-conflict", "false");
            setUp(kit);
            List<SourceTestStep> lookupSources =
                    program.getSetupSourceTestSteps().stream()
                            .filter(ProgramRun::isLookupTable)
                            .toList();
            lookupSources.forEach(
                    source -> source.dataBeforeRestore.forEach(row -> addRow(kit, source, row)));
            // If there is a Table API step, a SQL step is only its expected serialization.
            boolean tableApi =
                    program.runSteps.stream().anyMatch(TableApiTestStep.class::isInstance);
            program.runSteps.stream()
                    .filter(step -> !tableApi || step instanceof TableApiTestStep)
                    .forEach(step -> runStep(step, kit.env()));

            feedSources(
                    kit,
                    source ->
                            lookupSources.contains(source) ? List.of() : source.dataBeforeRestore);
            if (restart) {
                kit.restart();
            }
            lookupSources.forEach(
                    source -> source.dataAfterRestore.forEach(row -> addRow(kit, source, row)));
            feedSources(
                    kit,
                    source -> lookupSources.contains(source) ? List.of() : source.dataAfterRestore);
            kit.endInput();
            return program.getSetupSinkTestSteps().stream()
                    .flatMap(sink -> findMismatch(sink, kit).stream())
                    .findFirst();
        }
    }

    private static boolean isLookupTable(SourceTestStep source) {
        return "false".equals(source.options.get("disable-lookup"));
    }

    private void setUp(TableKit kit) {
        TableEnvironment env = kit.env();
        program.getSetupConfigOptionTestSteps().forEach(step -> step.apply(env));
        program.getSetupFunctionTestSteps().forEach(step -> step.apply(env));
        program.getSetupModelTestSteps()
                .forEach(step ->
                        step.apply(
                                env,
                                Map.of(
                                        "provider",
                                        "values",
                                        "data-id",
                                        FlinkPrograms.registerPredictions(step.data))));
        for (SourceTestStep source : program.getSetupSourceTestSteps()) {
            source.apply(env, STAND_IN);
            kit.table(source.name)
                    .reads(
                            toChangelogMode(
                                    getChangelogKinds(source),
                                    source.options.get("source.produces-delete-by-key")));
        }
        for (SinkTestStep sink : program.getSetupSinkTestSteps()) {
            sink.apply(env, STAND_IN);
            String enforced = sink.options.get("sink-changelog-mode-enforced");
            String keyOnly = sink.options.get("sink.supports-delete-by-key");
            if (enforced != null || keyOnly != null) {
                kit.table(sink.name)
                        .accepts(toChangelogMode(enforced == null ? "I,UA,D" : enforced, keyOnly));
            }
        }
        program.getSetupTemporalFunctionTestSteps().forEach(step -> step.apply(env));
        program.getSetupSqlTestSteps().forEach(step -> step.apply(env));
    }

    /** Some programs declare an insert-only source but supply other row kinds. */
    private static String getChangelogKinds(SourceTestStep source) {
        String declared = source.options.getOrDefault("changelog-mode", "I");
        boolean inserts =
                Stream.concat(source.dataBeforeRestore.stream(), source.dataAfterRestore.stream())
                        .allMatch(row -> row.getKind() == RowKind.INSERT);
        return declared.equals("I") && !inserts ? "I,UB,UA,D" : declared;
    }

    private static ChangelogMode toChangelogMode(String kinds, String keyOnlyDeletes) {
        ChangelogMode.Builder mode = ChangelogMode.newBuilder();
        for (String kind : kinds.split(",", -1)) {
            mode.addContainedKind(KINDS.get(kind.strip()));
        }
        return mode.keyOnlyDeletes(Boolean.parseBoolean(keyOnlyDeletes)).build();
    }

    private static void runStep(TestStep step, TableEnvironment env) {
        if (step instanceof SqlTestStep sql) {
            sql.apply(env);
        } else if (step instanceof StatementSetTestStep set) {
            // The step itself would keep the first environment that it is applied to.
            StatementSet inserts = env.createStatementSet();
            set.statements.forEach(inserts::addInsertSql);
            inserts.execute();
        } else {
            ((TableApiTestStep) step).apply(env);
        }
    }

    private void feedSources(TableKit kit, Function<SourceTestStep, List<Row>> getRows) {
        List<SourceTestStep> sources = new ArrayList<>(program.getSetupSourceTestSteps());
        ArrivalOrder arrival = schedule.arrival();
        if (arrival == ArrivalOrder.REVERSED || arrival == ArrivalOrder.ALTERNATING_REVERSED) {
            Collections.reverse(sources);
        }
        if (arrival == ArrivalOrder.DECLARED || arrival == ArrivalOrder.REVERSED) {
            sources.forEach(
                    source -> getRows.apply(source).forEach(row -> addRow(kit, source, row)));
        } else {
            int maxRowCount =
                    sources.stream()
                            .mapToInt(source -> getRows.apply(source).size())
                            .max()
                            .orElse(0);
            for (int i = 0; i < maxRowCount; i++) {
                for (SourceTestStep source : sources) {
                    if (i < getRows.apply(source).size()) {
                        addRow(kit, source, getRows.apply(source).get(i));
                    }
                }
            }
        }
        kit.advanceClock(Duration.ofMinutes(schedule.clockMinutes()));
    }

    private void addRow(TableKit kit, SourceTestStep source, Row row) {
        FixtureTable table = kit.table(source.name);
        try {
            table.add(row);
        } catch (IllegalArgumentException schemaError) {
            if (expectedRejection.filter(schemaError.getMessage()::contains).isEmpty()) {
                throw schemaError;
            }
            UncheckedRows.addRow(table, row);
        }
    }

    private static Optional<String> findMismatch(SinkTestStep sink, TableKit kit) {
        Changelog output = kit.output(sink.name).changelog();
        boolean changes = sink.shouldTestChangelogData();
        List<String> expected =
                changes
                        ? sink.getExpectedAsStrings()
                        : sink.getExpectedMaterializedResultsAsStrings();
        List<Row> rows = changes ? output.changes() : output.materialize();
        List<String> actual = rows.stream().map(Row::toString).sorted().toList();
        List<String> missing = new ArrayList<>(expected);
        List<String> unexpected = new ArrayList<>();
        for (String row : actual) {
            if (!missing.remove(row)) {
                unexpected.add(row);
            }
        }
        return missing.isEmpty() && unexpected.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "%d missing, %d unexpected: %s and %s"
                                .formatted(missing.size(), unexpected.size(), missing, unexpected));
    }
}
