package dev.tabletestkit.junit5;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.apache.flink.types.RowKind;
import org.intellij.lang.annotations.Language;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Creates or fills a table before each {@link FlinkTableTest}. It goes on a class, a method or an
 * annotation of your own.
 *
 * <pre>{@code
 * @Fixture(name = "orders", schema = "product STRING, price DOUBLE", rows = """
 *         | product | price |
 *         | laptop  |    80 |
 *         """)
 * }</pre>
 *
 * <p>Rows join the timeline in this order: outer class before inner, superclass before subclass,
 * class before method, then as written. Any number of fixtures may fill one table, but only one may
 * give its schema.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
@Repeatable(Fixture.List.class)
@ExtendWith(TableKitExtension.class)
public @interface Fixture {

    /** The table's name, which may be qualified. */
    String name();

    /**
     * The text between the parentheses of {@code CREATE TABLE}: columns, key and watermark. Omit it
     * to fill a table that a script or another fixture declares.
     */
    @Language(value = "SQL", prefix = "CREATE TABLE fixture (", suffix = ")")
    String schema() default "";

    /** Changes as a text table, whose optional leading {@code op} column gives the kinds. */
    String rows() default "";

    /** A file of changes on the classpath. They come before those in {@link #rows}. */
    String resource() default "";

    /** The row kinds that the table produces as a source, overriding its connector's. */
    RowKind[] reads() default {};

    /** The row kinds that the table accepts as a sink, overriding its connector's. */
    RowKind[] accepts() default {};

    /** The container for repeated fixtures, which the compiler generates. */
    @Target({ElementType.TYPE, ElementType.METHOD})
    @Retention(RetentionPolicy.RUNTIME)
    @Documented
    @Inherited
    @ExtendWith(TableKitExtension.class)
    @interface List {

        /** The fixtures, in declaration order. */
        Fixture[] value();
    }
}
