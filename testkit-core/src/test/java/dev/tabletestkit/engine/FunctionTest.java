package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.functions.AsyncScalarFunction;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class FunctionTest extends KitTestBase {

    private static final List<String> CALLS = new CopyOnWriteArrayList<>();

    public static class Greeting extends ScalarFunction {
        private transient String word;
        private transient Counter greeted;

        @Override
        public void open(FunctionContext context) {
            word = context.getJobParameter("word", "?");
            greeted = context.getMetricGroup().counter("greeted");
            CALLS.add("open");
        }

        public String eval(String name) {
            greeted.inc();
            return word + " " + name + " " + greeted.getCount();
        }

        @Override
        public void close() {
            CALLS.add("close");
        }
    }

    /** Completes on another thread, and fails on every odd attempt. */
    public static class Flaky extends AsyncScalarFunction {
        private int attempts;

        public void eval(CompletableFuture<Integer> result, Integer value) {
            boolean fails = ++attempts % 2 == 1 || value < 0;
            new Thread(
                            () -> {
                                if (fails) {
                                    result.completeExceptionally(
                                            new IOException("no answer for " + value));
                                } else {
                                    result.complete(value * 2);
                                }
                            })
                    .start();
        }
    }

    @Test
    void functionLifecycleProvidesParametersAndMetrics() {
        TableKit kit = openDirectKit();
        kit.env().getConfig().addJobParameter("word", "hello");
        Table names =
                kit.createTable("t", "name STRING").add(insert("ann"), insert("bob")).asTable();

        TableOutput out = kit.observe(names.select(call(Greeting.class, $("name"))));
        assertThat(CALLS).containsExactly("open");
        kit.close();

        assertThat(out).containsExactly(insert("hello ann 1"), insert("hello bob 2"));
        assertThat(CALLS).containsExactly("open", "close");
    }

    @Test
    void asyncFunctionCompletesRetriesWithinStep() {
        Assumptions.assumeFalse(
                "2.0.0".equals(EnvironmentInformation.getVersion()),
                "The planner loader of Flink 2.0.0 cannot plan an async function.");
        TableKit kit =
                openKit(directBuilder().config("table.exec.async-scalar.retry-delay", "1 min"));
        FixtureTable t = kit.createTable("t", "v INT");
        TableOutput out = kit.observe(t.asTable().select(call(Flaky.class, $("v"))));

        t.add(insert(1), insert(2));
        assertThat(out).containsExactly(insert(2), insert(4));

        assertThatThrownBy(() -> t.add(insert(-1)))
                .isInstanceOf(JobFailedException.class)
                .cause()
                .isInstanceOf(IOException.class)
                .hasMessage("no answer for -1");
    }
}
