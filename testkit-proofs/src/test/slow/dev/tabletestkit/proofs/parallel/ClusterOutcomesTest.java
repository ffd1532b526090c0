package dev.tabletestkit.proofs.parallel;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.runtime.schedule.ChannelScheduler;
import dev.tabletestkit.internal.runtime.schedule.ParallelismConfig;
import dev.tabletestkit.internal.runtime.schedule.Schedule;
import dev.tabletestkit.internal.session.AssertionSubjects;
import dev.tabletestkit.internal.verification.Replayable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The simulation can produce every result that a real cluster produces for a racy job. */
class ClusterOutcomesTest {
    private static final int CLUSTER_RUNS = 3;
    private static final List<String> RACY_INSERTS =
            List.of(
                    "INSERT INTO listed SELECT LISTAGG(CAST(v AS STRING)) FROM events GROUP BY k",
                    "INSERT INTO listed SELECT LISTAGG(CAST(total AS STRING)) FROM (SELECT k, LAST_VALUE(v) AS total FROM events GROUP BY k)",
                    "INSERT INTO listed SELECT CAST(v AS STRING) FROM events LIMIT 2",
                    "INSERT INTO keyed SELECT k, v FROM events",
                    "INSERT INTO keyed SELECT MOD(v, 2), k FROM (SELECT k, SUM(v) AS v FROM events GROUP BY k)",
                    "INSERT INTO keyed SELECT c.id, e.v FROM changes c JOIN events e ON c.k = e.k WHERE e.v < 2");

    static Stream<Arguments> cases() {
        return RACY_INSERTS.stream()
                .flatMap(insert ->
                        IntStream.range(0, 9)
                                .mapToObj(seed -> Arguments.of(insert, 2 + seed % 3, seed)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void clusterResultIsAmongSimulatedResults(String insert, int parallelism, int seed) {
        Random random = new Random(seed);
        try (TableKit kit =
                TableKit.builder()
                        .config("table.exec.sink.require-on-conflict", "false")
                        .config("table.exec.sink.upsert-materialize", "NONE")
                        .build()) {
            FixtureTable events = kit.createTable("events", "k INT NOT NULL, v INT NOT NULL");
            IntStream.range(0, 4).forEach(v -> events.add(insert(random.nextInt(3), v)));
            int initialKey = random.nextInt(3);
            kit.createTable("changes", "id INT PRIMARY KEY NOT ENFORCED, k INT")
                    .add(
                            insert(1, initialKey),
                            updateBefore(1, initialKey),
                            updateAfter(1, (initialKey + 1) % 3));
            kit.executeScript(
                    "CREATE TABLE listed (vs STRING); CREATE TABLE keyed (k INT PRIMARY KEY NOT ENFORCED, v INT);"
                            + insert);
            Replayable job =
                    AssertionSubjects.createReplayable(kit.output(insert.split(" ", -1)[2]));

            Set<List<String>> simulatedResults = new HashSet<>();
            for (Optional<Schedule.Path> path = Optional.of(Schedule.Path.FIRST);
                    path.isPresent(); ) {
                ChannelScheduler scheduler = new ChannelScheduler(path.get(), null);
                simulatedResults.add(
                        materializeRows(
                                job.runParallel(
                                        job.getSteps(),
                                        ParallelismConfig.of(parallelism),
                                        scheduler)));
                path = path.get().findNext(scheduler.getStatistics());
            }

            for (int run = 0; run < CLUSTER_RUNS; run++) {
                assertThat(materializeRows(job.runOnCluster(parallelism))).isIn(simulatedResults);
            }
        }
    }

    /** Applies the changes like an external store, which ignores deletes of missing rows. */
    private static List<String> materializeRows(RecordedChangelog changelog) {
        List<Row> rows = new ArrayList<>();
        for (Row change : changelog.history()) {
            Row row = Row.copy(change);
            row.setKind(RowKind.INSERT);
            boolean isAddition =
                    change.getKind() == RowKind.INSERT || change.getKind() == RowKind.UPDATE_AFTER;
            if (!changelog.getKeyIndexes().isEmpty()) {
                rows.removeIf(stored -> stored.getField(0).equals(row.getField(0)));
            } else if (!isAddition) {
                rows.remove(row);
            }
            if (isAddition) {
                rows.add(row);
            }
        }
        return rows.stream().map(Row::toString).sorted().toList();
    }
}
