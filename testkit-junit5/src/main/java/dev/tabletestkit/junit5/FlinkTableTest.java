package dev.tabletestkit.junit5;

import dev.tabletestkit.Engine;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.Watermarks;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.function.Consumer;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test a fresh {@link TableKit}, and closes it after the test's {@code @AfterEach}
 * methods. It goes on a class, on a method beside {@code @Test}, or on an annotation of your own.
 *
 * <pre>{@code
 * @FlinkTableTest(scripts = "sql/revenue.sql")
 * class RevenueTest {
 *     @Test
 *     void startsEmpty(TableKit kit) { ... }
 * }
 * }</pre>
 *
 * <h2>Injection</h2>
 *
 * <p>Test, {@code @BeforeEach} and {@code @AfterEach} methods may take a {@link TableKit}, a {@code
 * TableEnvironment}, a {@code StreamTableEnvironment} or a {@code StreamExecutionEnvironment}, and
 * tables through {@link InjectTable}. The dynamic tests of one {@code @TestFactory} share its kit.
 *
 * <h2>Order before a test</h2>
 *
 * <ol>
 *   <li>The settings are applied, and {@link #setup} runs.
 *   <li>Each {@link Fixture} that has a schema creates its table.
 *   <li>The {@link #scripts} run, with their INSERTs held.
 *   <li>All fixtures set their modes, then add their rows.
 *   <li>The held INSERTs start, each under the settings in force where it stood.
 *   <li>{@code @BeforeEach} methods run.
 * </ol>
 *
 * <h2>Merging</h2>
 *
 * <p>All uses that apply to a test merge: outer class before inner, superclass before subclass,
 * class before method, and your own annotation before a direct use beside it. Lists add up, and an
 * entry counts once. For a key or a single value, the last use wins. An attribute that holds one
 * enum constant or number is declared as an array only so that it can be left out.
 *
 * <p>The configuration parameters {@code tabletestkit.engine} and {@code tabletestkit.timeout}, in
 * {@code junit-platform.properties} for example, apply where no annotation sets a value.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@ExtendWith(TableKitExtension.class)
public @interface FlinkTableTest {

    /** SQL files on the classpath, run in this order. */
    String[] scripts() default {};

    /** Classes with a no-argument constructor that set up the kit, e.g. to register functions. */
    Class<? extends Consumer<TableKit>>[] setup() default {};

    /** Flink options as {@code "key=value"}. They override a script's {@code SET}. */
    String[] config() default {};

    /** Values for the <code>${name}</code> variables of scripts, as {@code "name=value"}. */
    String[] variables() default {};

    /** How watermarks advance; by default {@link Watermarks#AFTER_EACH_ROW}. */
    Watermarks[] watermarks() default {};

    /** The engine that runs the jobs; by default {@link Engine#AUTO}. */
    Engine[] engine() default {};

    /** The parallelism of each operator, overriding the job's own; by default 1. */
    int[] parallelism() default {};

    /** Streaming, which is the default, or batch. */
    RuntimeExecutionMode[] runtimeMode() default {};

    /** Connectors, such as {@code "filesystem"}, that are not replaced by a stand-in. */
    String[] realConnectors() default {};

    /** The instant at which the clock starts; by default {@code "2000-01-01T00:00:00Z"}. */
    String clock() default "";

    /** The timeout for one event, such as {@code "30 s"} or {@code "PT30S"}. */
    String timeout() default "";
}
