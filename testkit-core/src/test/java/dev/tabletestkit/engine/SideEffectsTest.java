package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.Engine;
import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Assertions have no side effects, kits are isolated, and waits can be interrupted. */
class SideEffectsTest extends KitTestBase {
    private static final Semaphore ENTERED = new Semaphore(0);

    public static class FirstSeen extends ScalarFunction {
        private final Set<Integer> seen = new HashSet<>();

        public boolean eval(Integer value) {
            return seen.add(value);
        }
    }

    public static class MutatesArguments extends ScalarFunction {
        public int eval(
                byte[] bytes,
                @DataTypeHint(value = "ARRAY<INT NOT NULL>", bridgedTo = int[].class)
                        int[] numbers) {
            return bytes[0]++ + numbers[0]++;
        }
    }

    public static class BlockingFunction extends ScalarFunction {
        public int eval(Integer value) throws InterruptedException {
            ENTERED.release();
            new CountDownLatch(1).await();
            return value;
        }
    }

    private Table createFirstSeenQuery(String columns, Consumer<FixtureTable> setUp) {
        TableKit kit = openKit(TableKit.builder());
        kit.env().createTemporarySystemFunction("first_seen", FirstSeen.class);
        setUp.accept(kit.createTable("t", columns).add(insert(1, 7), insert(2, 7)));
        return kit.env().sqlQuery("SELECT v FROM t WHERE first_seen(v)");
    }

    @Test
    void clusterPartitionsRowsBeforeFirstShuffle() {
        for (String columns : List.of("id INT, v INT", "id INT PRIMARY KEY NOT ENFORCED, v INT")) {
            assertFailure(
                            FailureKind.DEPENDS_ON_EXECUTION_MODE,
                            () ->
                                    assertThat(createFirstSeenQuery(columns, table -> {}))
                                            .matchesClusterResult(4))
                    .hasFact("mode", "A cluster at parallelism 4")
                    .hasMessageContaining("returns different rows");
            assertThat(createFirstSeenQuery(columns, table -> table.partitionedBy("v")))
                    .matchesClusterResult(4);
        }
        assertThat(createFirstSeenQuery("id INT, v INT", table -> table.reads(ChangelogMode.all())))
                .matchesClusterResult(4);
    }

    @Test
    void partitionedByRejectsUnknownColumn() {
        assertThatThrownBy(() -> openDirectKit().createTable("t", "v INT").partitionedBy("w"))
                .hasMessageContainingAll("`t`", "no column", "`v`");
    }

    @Test
    void secondTableEnvironmentOnKitIsRejected() {
        TableKit kit = openDirectKit();

        assertThatThrownBy(() -> StreamTableEnvironment.create(kit.executionEnvironment()))
                .hasMessageContainingAll("real connectors", "kit.env()");
    }

    @ParameterizedTest
    @EnumSource(names = {"DIRECT", "MINI_CLUSTER"})
    void unrelatedAssertionDoesNotEndSetup(Engine engine) {
        TableKit kit = openKit(TableKit.builder().engine(engine));
        FixtureTable probe = kit.createTable("t", "v INT, pt AS PROCTIME()").add(insert(1));
        assertThat(probe.asTable()).rows().hasSize(1);
        kit.createTable("dim", "v INT, name STRING").add(insert(1, "one"));

        assertThat(
                        kit.env()
                                .sqlQuery(
                                        "SELECT name FROM t JOIN dim FOR SYSTEM_TIME AS OF pt ON t.v = dim.v"))
                .rows()
                .containsExactly(rowOf("one"));
    }

    @ParameterizedTest
    @EnumSource(names = {"DIRECT", "MINI_CLUSTER"})
    void mutatingArgumentsDoesNotModifyFixture(Engine engine) {
        TableKit kit =
                openKit(TableKit.builder().engine(engine).config("pipeline.object-reuse", "true"));
        kit.env().createTemporarySystemFunction("overwrites", MutatesArguments.class);
        kit.createTable("t", "b BYTES, a ARRAY<INT NOT NULL>")
                .add(insert(new byte[] {1}, new int[] {10}));

        for (int run = 0; run < 2; run++) {
            assertThat(kit.env().sqlQuery("SELECT overwrites(b, a) FROM t"))
                    .rows()
                    .containsExactly(rowOf(11));
        }
    }

    @Test
    void awaitInHoldInsertsStartsOnlyAwaitedJob() {
        TableKit kit = openDirectKit();
        kit.executeScript("CREATE TABLE t (v INT); CREATE TABLE a (v INT); CREATE TABLE b (v INT)");

        kit.holdInserts(() -> {
            assertThatCode(() -> kit.env().executeSql("INSERT INTO a VALUES (1)").await())
                    .doesNotThrowAnyException();
            kit.executeScript("INSERT INTO b SELECT * FROM t");
            kit.table("t").add(insert(2), delete(2));
        });

        assertThat(kit.output("a")).containsExactly(insert(1));
        assertThat(kit.output("b")).containsExactly(insert(2), delete(2));
    }

    @ParameterizedTest
    @EnumSource(names = {"DIRECT", "MINI_CLUSTER"})
    void interruptEndsWaitForJob(Engine engine) {
        TableKit kit = openKit(TableKit.builder().engine(engine).timeout(Duration.ofDays(1)));
        kit.env().createTemporarySystemFunction("blocks", BlockingFunction.class);
        kit.createTable("t", "v INT").add(insert(1));
        Thread testThread = Thread.currentThread();
        new Thread(
                        () -> {
                            ENTERED.acquireUninterruptibly();
                            testThread.interrupt();
                        })
                .start();

        assertThatThrownBy(() -> assertThat(kit.env().sqlQuery("SELECT blocks(v) FROM t")).rows())
                .isInstanceOf(JobFailedException.class)
                .hasMessageContaining("was interrupted");
        assertThat(Thread.interrupted()).isTrue();
    }
}
