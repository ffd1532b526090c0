package dev.tabletestkit.junit5;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.junit5.SampleTestRunner.runAndGetFailure;
import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class HintTest {

    @Test
    void unknownColumnInAddColumnsGetsHint() {
        Throwable failure = runAndGetFailure(UnknownColumn.class);

        assertThat(failure)
                .isExactlyInstanceOf(ValidationException.class)
                .hasMessage(
                        "Cannot resolve field [NewColumn], input field list:[orderId, productName].");
        assertThat(getHint(failure)).contains("refers to an existing column", ".as(...)");
    }

    @Test
    void unknownColumnInSelectGetsNoHint() {
        assertThat(runAndGetFailure(UnknownColumnInSelect.class))
                .hasMessageContaining("Cannot resolve field")
                .hasNoSuppressedExceptions();
    }

    @Test
    void duplicateNameSuggestsAddOrReplaceColumns() {
        assertThat(getHint(runAndGetFailure(DuplicateNameInBeforeEach.class)))
                .contains("addOrReplaceColumns");
    }

    @Test
    void appendConversionSuggestsToChangelogStream() {
        assertThat(getHint(runAndGetFailure(ToDataStreamInADynamicTest.class)))
                .contains("toChangelogStream");
        assertThat(getHint(runAndGetFailure(ToAppendStream.class))).contains("toChangelogStream");
    }

    private static String getHint(Throwable failure) {
        assertThat(failure.getSuppressed()).hasSize(1);
        return failure.getSuppressed()[0].getMessage();
    }

    @FlinkTableTest
    @Fixture(name = "orders", schema = "orderId BIGINT, productName STRING")
    abstract static class WithOrders {
        @InjectTable("orders")
        Table orders;
    }

    static class UnknownColumn extends WithOrders {
        @Test
        void test() {
            orders.addColumns($("NewColumn"));
        }
    }

    static class UnknownColumnInSelect extends WithOrders {
        @Test
        void test() {
            orders.select($("NewColumn"));
        }
    }

    static class DuplicateNameInBeforeEach extends WithOrders {
        @BeforeEach
        void before() {
            orders.addColumns(lit(1).as("productName"));
        }

        @Test
        void test() {}
    }

    static class ToDataStreamInADynamicTest extends WithOrders {
        @TestFactory
        DynamicTest test(StreamTableEnvironment env) {
            return dynamicTest(
                    "converts", () -> env.toDataStream(orders.select($("orderId").count())));
        }
    }

    static class ToAppendStream extends WithOrders {
        @Test
        @SuppressWarnings("deprecation")
        void test(StreamTableEnvironment env) {
            env.toAppendStream(orders.select($("orderId").count()), Row.class);
        }
    }
}
