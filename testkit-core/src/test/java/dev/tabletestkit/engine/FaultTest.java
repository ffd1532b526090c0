package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.internal.report.model.FailureAssert.assertFailure;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tabletestkit.Engine;
import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FaultTest extends KitTestBase {

    public static class Picky extends ScalarFunction {
        public int eval(Integer value) throws Exception {
            if (value == 13) {
                throw new IOException("unlucky", new ArithmeticException("deeper"));
            }
            if (value == 99) {
                new CountDownLatch(1).await();
            }
            return value;
        }
    }

    public static class FailsOnClose extends ScalarFunction {
        public int eval(Integer value) {
            return value;
        }

        @Override
        public void close() {
            throw new IllegalStateException("cannot close");
        }
    }

    private static Table callPicky(FixtureTable table) {
        return table.asTable().select(call(Picky.class, $("v")));
    }

    @Test
    void functionExceptionFailsTriggeringStep() {
        TableKit kit = openDirectKit();
        FixtureTable t = kit.createTable("t", "v INT");
        TableOutput failing = kit.observe(callPicky(t));
        TableOutput other = kit.observe(t.asTable());

        assertFailure(FailureKind.JOB_FAILED, () -> t.add(insert(1), insert(13), insert(2)))
                .isInstanceOf(JobFailedException.class)
                .hasMessageContainingAll("input 2:  t +I [13]", "Changes so far:\n  +I [1]")
                .cause()
                .isInstanceOf(IOException.class)
                .hasMessage("unlucky");
        assertThat(other).hasSize(3);
        assertThatThrownBy(failing::changelog).isInstanceOf(JobFailedException.class);
    }

    @ParameterizedTest
    @EnumSource(names = {"DIRECT", "MINI_CLUSTER"})
    void functionExceptionIsDirectCauseOnBothEngines(Engine engine) {
        TableKit kit =
                openKit(
                        TableKit.builder()
                                .engine(engine)
                                .config("execution.checkpointing.interval", "10 ms"));
        Table table = callPicky(kit.createTable("t", "v INT").add(insert(13)));

        assertThatThrownBy(() -> assertThat(table).rows().isEmpty())
                .isInstanceOf(JobFailedException.class)
                .cause()
                .hasMessage("unlucky");
    }

    @Test
    void flinkExceptionIsCauseIfNoFunctionThrew() {
        TableKit kit = openDirectKit();
        kit.createTable("t", "s STRING").add(insert("x"));

        assertFailure(FailureKind.JOB_FAILED, () -> kit.observe("SELECT CAST(s AS INT) FROM t"))
                .hasFactContaining("failedEvent", "t +I [x]")
                .hasCauseInstanceOf(NumberFormatException.class);
    }

    @Test
    void blockedFunctionTimesOutWithoutAffectingNextKit() {
        // The first kit loads the classes, which would exceed the short timeout.
        assertThat(callPicky(openDirectKit().createTable("t", "v INT").add(insert(1))))
                .rows()
                .hasSize(1);
        TableKit kit = openKit(directBuilder().timeout(Duration.ofSeconds(1)));
        FixtureTable t = kit.createTable("t", "v INT");
        kit.observe(callPicky(t));

        assertFailure(FailureKind.TIMEOUT, () -> t.add(insert(1), insert(99)))
                .isInstanceOf(JobFailedException.class)
                .hasMessageContainingAll("timeout of 1 s", "t +I [99]", "Changes so far:\n  +I [1]")
                .hasStackTraceContaining("Picky.eval");
        assertThat(callPicky(openDirectKit().createTable("t", "v INT").add(insert(5))))
                .rows()
                .containsExactly(rowOf(5));
    }

    @Test
    void interruptFailsStepAndKeepsFlagSet() {
        TableKit kit = openDirectKit();
        FixtureTable t = kit.createTable("t", "v INT");
        kit.observe(callPicky(t));

        Thread.currentThread().interrupt();
        Throwable thrown = catchThrowable(() -> t.add(insert(99)));
        boolean interrupted = Thread.interrupted();

        assertThat(thrown)
                .isInstanceOf(JobFailedException.class)
                .hasMessageContaining("was interrupted");
        assertThat(interrupted).isTrue();
    }

    @Test
    void unboundedRealSourceTimesOut() {
        TableKit kit =
                openKit(
                        TableKit.builder()
                                .realConnectors("datagen")
                                .timeout(Duration.ofSeconds(1)));
        kit.executeScript(
                "CREATE TABLE t (v INT) WITH ('connector' = 'datagen', 'rows-per-second' = '10')");

        assertFailure(FailureKind.TIMEOUT, () -> assertThat(kit.env().from("t")).rows().isEmpty())
                .isInstanceOf(JobFailedException.class)
                .hasMessageContainingAll("timeout of 1 s", "unbounded", "so far");
        assertThatThrownBy(
                        () -> kit.env().from("t").execute().collect().forEachRemaining(row -> {}))
                .hasStackTraceContaining("timeout of 1 s");
    }

    @Test
    void stepReportsEveryFailedJob() {
        TableKit kit = openDirectKit();
        FixtureTable t = kit.createTable("t", "v INT");
        kit.observe(callPicky(t));
        kit.observe(callPicky(t));

        assertThatThrownBy(() -> t.add(insert(13)))
                .isInstanceOfSatisfying(
                        JobFailedException.class,
                        thrown ->
                                assertThat(thrown.getSuppressed())
                                        .filteredOn(JobFailedException.class::isInstance)
                                        .hasSize(1));
    }

    @Test
    void functionCloseFailureFailsKitClose() {
        TableKit kit = directBuilder().build();
        kit.observe(
                kit.createTable("t", "v INT").asTable().select(call(FailsOnClose.class, $("v"))));

        assertThatThrownBy(kit::close)
                .isInstanceOf(JobFailedException.class)
                .cause()
                .hasMessage("cannot close");
    }
}
