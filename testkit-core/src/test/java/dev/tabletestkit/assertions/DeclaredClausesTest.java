package dev.tabletestkit.assertions;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static dev.tabletestkit.assertions.TestChangelogs.assertFails;
import static dev.tabletestkit.internal.report.model.FailureKind.SCHEMA_DIFFERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.TableKit;
import java.util.List;
import org.apache.flink.table.api.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that every clause of an expected schema is compared, and none is ignored. */
class DeclaredClausesTest {
    private static final String DECLARED =
            "id INT COMMENT 'key', k STRING, ts TIMESTAMP(3) METADATA FROM 'timestamp' VIRTUAL, WATERMARK FOR ts AS ts - INTERVAL '5' SECOND, CONSTRAINT pk PRIMARY KEY (id) NOT ENFORCED";

    private final TableKit kit = TableKit.create();
    private final Table table = kit.createTable("t", DECLARED).asTable();

    @AfterEach
    void closeKit() {
        kit.close();
    }

    @Test
    void declaredSchemaMatchesInAnyFormatting() {
        assertThat(table)
                .hasSchema(DECLARED)
                .hasSchema(DECLARED.replace("ts - INTERVAL", "`ts`-interval"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "k STRING|k STRING METADATA|`k` has no METADATA",
                "'timestamp'|'offset'|`ts` has a different METADATA",
                "VIRTUAL|\"\"|`ts` has a different METADATA",
                "'key'|'id'|`id` has a different COMMENT",
                "'5'|'50'|`ts` has a different WATERMARK",
                "pk|other|a different CONSTRAINT"
            })
    void differentClauseFails(String declared, String expected, String message) {
        assertFails(() -> assertThat(table).hasSchema(DECLARED.replace(declared, expected)))
                .hasMessageContaining(message);
    }

    @Test
    void nestedFieldCommentIsCompared() {
        assertFails(() ->
                        assertThat(TestChangelogs.schema("r ROW<a INT 'one'>"))
                                .hasSchema("r ROW<a INT 'two'>"))
                .hasMessageContaining("`r.a` has a different COMMENT");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a.ts FROM t a JOIN t b ON a.id = b.id",
                "SELECT ts FROM t GROUP BY ts",
                "SELECT MAX(ts) AS ts FROM t"
            })
    void hasRowtimeFailsIfPlanMaterializesIt(String query) {
        kit.executeScript("CREATE VIEW w AS " + query);

        for (Table result : List.of(kit.env().sqlQuery(query), kit.from("w"))) {
            assertFails(SCHEMA_DIFFERS, () -> assertThat(result).hasRowtime("ts"))
                    .hasFactContaining("difference", "`ts` is not a rowtime");
        }
    }

    @Test
    void hasRowtimePassesIfPlanPreservesIt() {
        assertThat(kit.env().sqlQuery("SELECT k, ts FROM t WHERE id > 0")).hasRowtime("ts");
    }
}
