package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.flink.connector.blackhole.table.BlackHoleTableSinkFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MisspelledIdentifierTest extends ProductionTestBase {
    private void createTable(String option, String value) {
        String connector = option.equals("connector") ? "" : "'connector' = 'kafka', ";
        kit.executeScript(
                "CREATE TABLE t (id INT) WITH (%s'%s' = '%s')".formatted(connector, option, value));
    }

    @ParameterizedTest
    @CsvSource({
        "connector, kafk, kafka",
        "connector, ' kafka', kafka",
        "connector, Kafka, kafka",
        "connector, kakfa, kafka",
        "connector, upsert_kafka, upsert-kafka",
        "connector, file_system, filesystem",
        "connector, elasticsearch7, elasticsearch-7",
        "format, jsn, json",
        "format, JSON, json",
        "key.format, 'avro ', avro",
        "value.format, debezium_json, debezium-json"
    })
    void rejectsNearMiss(String option, String value, String expected) {
        createTable(option, value);
        String[] expectedParts = {
            "Table `t`", "'%s' is '%s'".formatted(option, value), "Did you mean '" + expected + "'?"
        };

        assertThatThrownBy(() -> kit.observe("SELECT * FROM t"))
                .hasMessageContainingAll(expectedParts);
        assertThatThrownBy(() -> kit.executeScript("INSERT INTO t VALUES (1)"))
                .hasMessageContainingAll(expectedParts);
    }

    @ParameterizedTest
    @CsvSource({
        "connector, kudu",
        "connector, hbase-2.6",
        "connector, mssql-cdc",
        "connector, upsert-kafka-x",
        "format, bson",
        "format, debezium-bson"
    })
    void acceptsOtherIdentifier(String option, String value) {
        createTable(option, value);
        kit.table("t").add(insert(1));

        assertThat(kit.observe("SELECT * FROM t")).containsExactly(insert(1));
    }

    @Test
    void rejectionCarriesTableRejectedFailure() {
        createTable("connector", "kafk");

        assertTableRejected(() -> kit.observe("SELECT * FROM t"));
        assertTableRejected(() -> kit.executeScript("INSERT INTO t VALUES (1)"));
        assertTableRejected(() -> kit.executeScript("CREATE TABLE u AS SELECT * FROM t"));
    }

    private static void assertTableRejected(Runnable statement) {
        assertThatThrownBy(statement::run)
                .extracting(thrown -> Failure.find(thrown).map(Failure::kind))
                .isEqualTo(Optional.of(FailureKind.TABLE_REJECTED));
    }

    public static class KafkaVariantFactory extends BlackHoleTableSinkFactory {
        @Override
        public String factoryIdentifier() {
            return "kafka2";
        }
    }

    @Test
    void acceptsNearMissWhoseFactoryIsOnClasspath(@TempDir Path directory) throws IOException {
        Path services = Files.createDirectories(directory.resolve("META-INF/services"));
        Files.writeString(
                services.resolve(Factory.class.getName()), KafkaVariantFactory.class.getName());
        URL[] urls = {directory.toUri().toURL()};
        try (var loader = new URLClassLoader(urls, getClass().getClassLoader());
                var _ = TemporaryClassLoaderContext.of(loader);
                TableKit other = TableKit.create()) {
            other.executeScript(
                    "CREATE TABLE t (id INT) WITH ('connector' = 'kafka2'); INSERT INTO t VALUES (1)");

            assertThat(other.output("t")).containsExactly(insert(1));
        }
    }
}
