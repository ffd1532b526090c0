package dev.tabletestkit.junit5;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Injects a table of the current {@link FlinkTableTest}: as Flink's {@code Table} to query it, or
 * as a {@link dev.tabletestkit.FixtureTable} to add input. A view can only be a {@code Table}.
 *
 * <p>It applies to a parameter of a test, {@code @BeforeEach} or {@code @AfterEach} method, or to a
 * non-final instance field. A field is reassigned before each test's {@code @BeforeEach} methods,
 * so it is rejected if concurrent tests share one instance.
 */
@Target({ElementType.PARAMETER, ElementType.FIELD})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@ExtendWith(TableKitExtension.class)
public @interface InjectTable {

    /** The table's name, which may be qualified. */
    String value();
}
