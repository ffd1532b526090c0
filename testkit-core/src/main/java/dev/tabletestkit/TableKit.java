package dev.tabletestkit;

import dev.tabletestkit.internal.data.file.Utf8Files;
import dev.tabletestkit.internal.flink.classpath.ClassPreloader;
import dev.tabletestkit.internal.flink.classpath.FlinkClasspath;
import dev.tabletestkit.internal.runtime.plan.Timeout;
import dev.tabletestkit.internal.session.KitSettings;
import dev.tabletestkit.internal.session.Session;
import dev.tabletestkit.internal.util.text.Secrets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * A Flink table environment for one test, whose tables are backed by the test's timeline.
 *
 * <pre>{@code
 * try (TableKit kit = TableKit.create()) {
 *     FixtureTable orders = kit.createTable("orders", "customer STRING, amount INT");
 *     TableOutput totals = kit.observe("SELECT customer, SUM(amount) FROM orders GROUP BY customer");
 *
 *     orders.add(insert("ann", 5), insert("ann", 7));
 *
 *     assertThat(totals.drain())
 *             .containsExactly(insert("ann", 5), updateBefore("ann", 5), updateAfter("ann", 12));
 * }
 * }</pre>
 *
 * <p>Flink's own planner plans each query, and Flink's own operators run it. It differs from
 * production in these ways:
 *
 * <ul>
 *   <li>Every table is a stand-in, whatever its connector, unless {@link Builder#realConnectors}
 *       lists it.
 *   <li>Jobs run on one thread, with {@link Builder#parallelism simulated subtasks}, and have fully
 *       processed an event when the call that added it returns.
 *   <li>The clock moves only by {@link #advanceClock}, and watermarks as {@link Watermarks} says.
 * </ul>
 *
 * <p>A kit belongs to one test. Kits share no state, so tests may run in parallel.
 */
public final class TableKit implements AutoCloseable {

    private final Session session;

    private TableKit(KitSettings settings) {
        session = new Session(settings);
    }

    /** Returns a kit with the defaults: streaming, UTC, {@link Engine#AUTO}, a timeout of 30 s. */
    public static TableKit create() {
        return builder().build();
    }

    /** Returns a builder that starts from the defaults. */
    public static Builder builder() {
        warmUp();
        FlinkClasspath.verify();
        return new Builder();
    }

    /**
     * Starts loading Flink's planner on another thread, once per JVM. The JUnit extension calls
     * this; with another test framework, call it early to shorten the first test.
     */
    public static void warmUp() {
        ClassPreloader.start();
    }

    /**
     * Returns the table environment. An {@code INSERT} that it executes becomes a live job. After
     * {@link #launch}, this has the tables, views and functions of the environment that the job
     * created last.
     */
    public StreamTableEnvironment env() {
        return session.getTableEnvironment();
    }

    /** Returns the execution environment that underlies {@link #env()}. */
    public StreamExecutionEnvironment executionEnvironment() {
        return session.getExecutionEnvironment();
    }

    /**
     * Creates an empty table.
     *
     * @param name the table name, optionally qualified by database and catalog; it needs no
     *     quoting. If the catalog does not exist yet, the table is created once a script or a
     *     launched job creates the catalog
     * @param columnsDdl the text between the parentheses of {@code CREATE TABLE}
     */
    public FixtureTable createTable(String name, String columnsDdl) {
        return session.getTables().create(name, columnsDdl);
    }

    /**
     * Returns a table that a script or a statement has created, and declares it a fixture.
     *
     * @throws IllegalArgumentException if there is no such table; the message lists the existing
     *     tables
     */
    public FixtureTable table(String name) {
        return session.getTables().getExisting(name);
    }

    /**
     * Returns a table that need not exist yet. Added input is buffered until a script or a launched
     * job creates the table. If {@code name} is a view, the rows replace the view's query. {@link
     * #close()} fails if the name was never created.
     */
    public FixtureTable given(String name) {
        return session.getTables().getDeferred(name);
    }

    /**
     * Runs a job's own main method. Each environment that it creates is this kit's, with stand-ins,
     * the clock and the direct engine.
     *
     * <p>This returns when main does, or when main waits for a live job in {@code execute()} or
     * {@code await()}. {@link #endInput()} then ends the job and lets main go on. Both throw what
     * main throws.
     *
     * <pre>{@code
     * kit.launch(() -> OrdersJob.main(new String[0]));
     * kit.table("orders").add(insert("ann", 5));
     * assertThat(kit.output("totals")).containsExactly(insert("ann", 5));
     * }</pre>
     */
    public void launch(Main main) {
        session.launch(main::run);
    }

    /** A call of a job's main method. */
    @FunctionalInterface
    public interface Main {
        /** Runs the job's code, which may throw any exception. */
        void run() throws Exception;
    }

    /**
     * Returns a table or a view to query. Unlike {@link #table}, this does not declare it a
     * fixture.
     *
     * @throws IllegalArgumentException if there is none of this name
     */
    public Table from(String name) {
        return session.getTables().getTable(name);
    }

    /** Executes the statements of a SQL script. Errors include the line and column. */
    public void executeScript(String sql) {
        session.executeScript("script", sql);
    }

    /** Executes a SQL script from a UTF-8 file. */
    public void executeScript(Path file) {
        session.executeScript(file.toString(), Utf8Files.read(file));
    }

    /** Executes a SQL script from the classpath. {@code name} is relative to its root. */
    public void executeScriptResource(String name) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        session.executeScript(name, Utf8Files.readResource(name, loader));
    }

    /**
     * Runs {@code setUp} and defers each {@code INSERT} in it. Afterwards the jobs start in order,
     * each with the configuration in effect at its statement. This lets a test execute a script
     * first, and then set the rows and changelog modes of its tables.
     */
    public void holdInserts(Runnable setUp) {
        session.holdInserts(setUp);
    }

    /** Starts a live job for a query. It processes the timeline's past and future events. */
    public TableOutput observe(Table query) {
        return session.observe(query);
    }

    /** Like {@link #observe(Table)}, for a query in SQL. */
    public TableOutput observe(String query) {
        return observe(env().sqlQuery(query));
    }

    /**
     * Returns the changes that jobs write to a table, in the kinds that the table accepts. They
     * have its physical and persisted metadata columns, in DDL order. Calls with the same name
     * share one {@code drain()} position.
     */
    public TableOutput output(String tableName) {
        return session.getOutput(tableName);
    }

    /**
     * Advances the clock, and fires each due timer at its scheduled time.
     *
     * @throws IllegalArgumentException if the duration is negative or finer than a millisecond
     */
    public void advanceClock(Duration duration) {
        session.advanceClock(duration);
    }

    /**
     * Takes a snapshot of every live job, and restores it into new operator instances. As in Flink,
     * watermarks are not restored.
     */
    public void restart() {
        session.restart();
    }

    /**
     * Takes a checkpoint of every live job. It flushes mini-batches, and exactly-once sinks commit.
     */
    public void checkpoint() {
        session.checkpoint();
    }

    /**
     * Crashes every live job. Each restores its last checkpoint, or starts with empty state, and
     * rereads its input from there. An exactly-once sink discards uncommitted writes; any other
     * sink keeps them, and so receives duplicates.
     */
    public void crash() {
        session.crash();
    }

    /**
     * Stops the jobs that write tables with a savepoint, and lets a new version start from it. That
     * may define the same tables, views and functions again, and starts from the settings that the
     * old one started from. Each new job restores the state of the old one that wrote the same
     * sinks, and reads on from where that stopped.
     *
     * <pre>{@code
     * kit.upgrade(next -> next.executeScriptResource("v2.sql"));
     * }</pre>
     *
     * @throws JobFailedException where Flink would not restore, or the kit cannot know whether it
     *     would
     */
    public void upgrade(Consumer<TableKit> newVersion) {
        session.upgrade(OptionalInt.empty(), () -> newVersion.accept(this));
    }

    /** Like {@link #upgrade(Consumer)}, with a new {@linkplain Builder#parallelism parallelism}. */
    public void upgrade(int parallelism, Consumer<TableKit> newVersion) {
        session.upgrade(
                OptionalInt.of(builder().parallelism(parallelism).parallelism),
                () -> newVersion.accept(this));
    }

    /** Returns the keyed state of the live jobs, without modifying it. */
    public StateReport state() {
        return new StateReport(session.collectState());
    }

    /**
     * Ends all input, upstream jobs first. This closes event-time windows and flushes mini-batches.
     * As in Flink, it fires no processing-time timer. No event can be added afterwards.
     */
    public void endInput() {
        session.endInput();
    }

    /**
     * Stops all jobs, without ending their input.
     *
     * @throws JobFailedException for a failure that no call has thrown yet
     * @throws AssertionError if a {@linkplain #given given} table was never created
     */
    @Override
    public void close() {
        session.close();
    }

    /** Builds a {@link TableKit}. */
    public static final class Builder {

        /** Limited because a shuffle has a channel for each pair of subtasks. */
        private static final int MAX_PARALLELISM = 128;

        private final Map<String, String> config = new LinkedHashMap<>();
        private final Map<String, String> variables = new LinkedHashMap<>();
        private final Set<String> realConnectors = new LinkedHashSet<>();
        private Watermarks watermarks = Watermarks.AFTER_EACH_ROW;
        private Engine engine = Engine.AUTO;
        private int parallelism = 1;
        private RuntimeExecutionMode runtimeMode = RuntimeExecutionMode.STREAMING;
        private Instant clock = Instant.ofEpochSecond(946_684_800);
        private Duration timeout = Timeout.DEFAULT.limit();
        private boolean reuse = !"false".equalsIgnoreCase(System.getProperty("tabletestkit.reuse"));

        private Builder() {}

        /** Sets a Flink configuration option. A script's {@code SET} cannot override it. */
        public Builder config(String key, String value) {
            config.put(Objects.requireNonNull(key), Objects.requireNonNull(value, key));
            return this;
        }

        /** Sets the value of {@code ${name}} in scripts. */
        public Builder variable(String name, String value) {
            variables.put(Objects.requireNonNull(name), Objects.requireNonNull(value, name));
            return this;
        }

        /** Sets how watermarks advance. The default is {@link Watermarks#AFTER_EACH_ROW}. */
        public Builder watermarks(Watermarks watermarks) {
            this.watermarks = Objects.requireNonNull(watermarks);
            return this;
        }

        /** Sets where jobs run. The default is {@link Engine#AUTO}. */
        public Builder engine(Engine engine) {
            this.engine = Objects.requireNonNull(engine);
            return this;
        }

        /** Sets every operator's parallelism, overriding the job's own. The default is 1. */
        public Builder parallelism(int parallelism) {
            if (parallelism < 1 || parallelism > MAX_PARALLELISM) {
                throw new IllegalArgumentException(
                        "The parallelism must be from 1 to %d, but is %d."
                                .formatted(MAX_PARALLELISM, parallelism));
            }
            this.parallelism = parallelism;
            return this;
        }

        /** Sets streaming mode, which is the default, or batch mode. */
        public Builder runtimeMode(RuntimeExecutionMode runtimeMode) {
            if (Objects.requireNonNull(runtimeMode) == RuntimeExecutionMode.AUTOMATIC) {
                throw new IllegalArgumentException(
                        "Flink's Table API requires the runtime mode STREAMING or BATCH, not AUTOMATIC.");
            }
            this.runtimeMode = runtimeMode;
            return this;
        }

        /**
         * Uses the real implementations of these connectors, catalog types and model providers.
         * Their jars must be on the classpath, and they can access external systems.
         */
        public Builder realConnectors(String... identifiers) {
            realConnectors.addAll(List.of(identifiers));
            return this;
        }

        /** Sets the clock's initial time. The default is 2000-01-01T00:00:00Z. */
        public Builder clock(Instant start) {
            clock = Objects.requireNonNull(start);
            return this;
        }

        /**
         * Sets how long one event, or one job on the MiniCluster, may take. The default is 30 s.
         * With a debugger attached there is no limit.
         */
        public Builder timeout(Duration timeout) {
            if (timeout.isNegative() || timeout.isZero()) {
                throw new IllegalArgumentException(
                        "The timeout must be positive, but is " + timeout + ".");
            }
            this.timeout = timeout;
            return this;
        }

        /**
         * Sets whether the kit reuses plans and parsed statements from earlier tests whose planning
         * inputs are identical. The default is true, unless the system property {@code
         * tabletestkit.reuse} is false.
         */
        public Builder reuse(boolean reuse) {
            this.reuse = reuse;
            return this;
        }

        /** Returns a new kit, which the caller must close. */
        public TableKit build() {
            Secrets.trackOptions(config.entrySet()::stream);
            Secrets.trackOptions(variables.entrySet()::stream);
            return new TableKit(
                    new KitSettings(
                            Map.copyOf(config),
                            Map.copyOf(variables),
                            watermarks,
                            engine,
                            parallelism,
                            runtimeMode,
                            Set.copyOf(realConnectors),
                            clock,
                            timeout,
                            reuse));
        }
    }
}
