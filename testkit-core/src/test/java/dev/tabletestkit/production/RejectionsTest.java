package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.apache.flink.table.connector.ChangelogMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RejectionsTest extends ProductionTestBase {
    private static final Map<String, String> SQL_BY_USAGE =
            Map.of(
                    "scan", "INSERT INTO sink SELECT id, n FROM t",
                    "lookup",
                            "INSERT INTO sink SELECT t.id, t.n FROM src JOIN t FOR SYSTEM_TIME AS OF src.seen ON src.id = t.id",
                    "append", "INSERT INTO t SELECT id, n FROM src",
                    "update", "INSERT INTO t SELECT id, COUNT(*) FROM src GROUP BY id");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    kafka           | false | update | doesn't support consuming update changes
                    filesystem      | false | update | doesn't support consuming update changes
                    kafka           | true  | scan   | does not support a PRIMARY KEY
                    kafka           | true  | append | does not support a PRIMARY KEY
                    upsert-kafka    | false | scan   | requires a PRIMARY KEY
                    upsert-kafka    | false | update | requires a PRIMARY KEY
                    upsert-kafka    | true  | lookup | Processing-time temporal join is not supported
                    jdbc            | false | update | requires a PRIMARY KEY
                    mysql-cdc       | false | scan   | requires a PRIMARY KEY
                    mysql-cdc       | true  | append | can only be used as a source
                    datagen         | false | append | can only be used as a source
                    print           | false | scan   | can only be used as a sink
                    elasticsearch-7 | true  | scan   | supports only lookup joins
                    """)
    void standInRejectsSameUsageAsRealConnector(
            String connector, boolean keyed, String usage, String reason) {
        kit.executeScript(
                """
                CREATE TABLE src (id INT NOT NULL, n BIGINT, seen AS PROCTIME()) WITH ('connector' = 'datagen');
                CREATE TABLE sink (id INT, n BIGINT) WITH ('connector' = 'print');
                CREATE TABLE t (id INT %s, n BIGINT) WITH ('connector' = '%s', 'format' = 'json', 'path' = '/data');
                """
                        .formatted(keyed ? "PRIMARY KEY NOT ENFORCED" : "", connector));

        assertThatThrownBy(() -> kit.executeScript(SQL_BY_USAGE.get(usage)))
                .hasStackTraceContaining(reason);
    }

    @Test
    void addRejectsRowKindThatConnectorCannotProduce() {
        kit.executeScript(
                "CREATE TABLE src (n INT) WITH ('connector' = 'kafka', 'format' = 'json')");

        assertThatThrownBy(() -> kit.table("src").add(delete(1)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("src", "-D");
    }

    @Test
    void acceptsOverridesTheConnector() {
        kit.createTable("words", "word STRING").add(insert("a"), insert("a"));
        kit.executeScript(
                "CREATE TABLE sink (n BIGINT) WITH ('connector' = 'kafka', 'format' = 'json')");
        kit.table("sink").accepts(ChangelogMode.all());

        kit.executeScript("INSERT INTO sink SELECT COUNT(*) FROM words GROUP BY word");

        assertThat(kit.output("sink")).containsExactly(insert(1), updateBefore(1), updateAfter(2));
    }
}
