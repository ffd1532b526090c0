package dev.tabletestkit.junit5;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.junit5.SampleTestRunner.assertPasses;
import static dev.tabletestkit.junit5.SampleTestRunner.runAndGetFailure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.TableKit;
import java.time.Duration;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest {

    @Test
    void testAndLifecycleMethodsShareOneKit() {
        assertPasses(Injected.class, 1);
    }

    @FlinkTableTest
    @Fixture(name = "t", schema = "n INT")
    static class Injected {
        @InjectTable("t")
        private FixtureTable field;

        @BeforeEach
        void before(@InjectTable("t") FixtureTable table) {
            table.add(insert(1));
        }

        @Test
        void test(
                TableKit kit,
                TableEnvironment env,
                StreamTableEnvironment streamEnv,
                StreamExecutionEnvironment execution) {
            field.add(insert(2));

            assertThat(kit.env()).isSameAs(env).isSameAs(streamEnv);
            assertThat(kit.executionEnvironment()).isSameAs(execution);
            assertThat(execution.getParallelism()).isOne();
        }

        @AfterEach
        void after(@InjectTable("t") Table table) {
            assertThat(table).changelog().containsExactly(insert(1), insert(2));
        }
    }

    @Test
    void everyTestGetsNewKitOnSharedInstance() {
        assertPasses(Shared.class, 5);
    }

    @FlinkTableTest
    @Fixture(name = "t", schema = "n INT")
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    static class Shared {
        @InjectTable("t")
        FixtureTable table;

        @ParameterizedTest
        @ValueSource(ints = {1, 2})
        void parameterized(int n, @InjectTable("t") Table parameter) {
            table.add(insert(n));
            assertThat(parameter).changelog().containsExactly(insert(n));
        }

        @TestFactory
        Stream<DynamicTest> factory(@InjectTable("t") Table parameter) {
            table.add(insert(3));
            return Stream.of("first", "second")
                    .map(name ->
                            dynamicTest(
                                    name,
                                    () ->
                                            assertThat(parameter)
                                                    .changelog()
                                                    .containsExactly(insert(3))));
        }

        @Nested
        class Inner {
            @Test
            void nested(@InjectTable("t") Table parameter) {
                table.add(insert(4));
                assertThat(parameter).changelog().containsExactly(insert(4));
            }
        }
    }

    @Test
    void annotationWorksOnMethod() {
        assertPasses(OnMethod.class, 1);
    }

    static class OnMethod {
        @Test
        @FlinkTableTest
        void test(TableEnvironment env) {
            assertThat(env.sqlQuery("VALUES (1)")).rows().containsExactly(rowOf(1));
        }
    }

    @Test
    void kitIsClosedAfterTest() {
        assertPasses(Leaking.class, 1);

        assertThatThrownBy(() -> Leaking.leaked.add(insert(1))).hasMessageContaining("closed");
    }

    @FlinkTableTest
    static class Leaking {
        static FixtureTable leaked;

        @Test
        void test(TableKit kit) {
            leaked = kit.createTable("t", "n INT");
        }
    }

    @Test
    void jobFailureOnFixtureRowsFailsTest() {
        assertThat(runAndGetFailure(FailingJob.class)).isInstanceOf(JobFailedException.class);
    }

    @FlinkTableTest(scripts = "copy.sql", variables = "factor=10 / (n - 1)")
    @Fixture(name = "numbers", resource = "numbers.csv")
    static class FailingJob {
        @Test
        void test() {}
    }

    @Test
    void concurrentTestsAreIsolated() {
        assertPasses(Concurrent.class, 8, SampleTestRunner.PARALLEL);
    }

    @FlinkTableTest(scripts = "copy.sql", variables = "factor=1")
    static class Concurrent {
        static final CyclicBarrier BARRIER = new CyclicBarrier(2);

        @InjectTable("numbers")
        FixtureTable numbers;

        @RepeatedTest(8)
        void test(RepetitionInfo repetition, TableKit kit) throws Exception {
            int repetitionNumber = repetition.getCurrentRepetition();
            numbers.add(insert(repetitionNumber));
            kit.advanceClock(Duration.ofSeconds(repetitionNumber));
            BARRIER.await(1, TimeUnit.MINUTES);
            numbers.add(insert(-repetitionNumber));

            assertThat(kit.output("copies"))
                    .containsExactly(insert(repetitionNumber), insert(-repetitionNumber));
            assertThat(kit.observe("SELECT CURRENT_TIMESTAMP FROM numbers WHERE n < 0"))
                    .containsExactly(insert("2000-01-01 00:00:0" + repetitionNumber));
        }
    }
}
