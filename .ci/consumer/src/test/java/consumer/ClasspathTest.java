package consumer;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Engine;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.FlinkTableTest;
import java.time.ZoneId;
import java.util.Locale;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClasspathTest {

    /** Lets the calling script verify that its settings reached the test JVM. */
    @BeforeAll
    static void printJvmSettings() {
        System.out.printf(
                "Java %s, JUnit %s, %s, %s%n",
                Runtime.version().feature(),
                Test.class.getPackage().getImplementationVersion(),
                Locale.getDefault(),
                ZoneId.systemDefault());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "org/junit/Test.class",
                "org/junit/vintage/engine/VintageTestEngine.class",
                "org/testcontainers/containers/GenericContainer.class",
                "org/apache/curator/test/TestingServer.class",
                "org/apache/logging/log4j/core/Logger.class",
                "org/slf4j/impl/StaticLoggerBinder.class",
                "org/rocksdb/RocksDB.class"
            })
    void kitAddsNoUnneededDependency(String resource) {
        assertThat(getClass().getClassLoader().getResource(resource)).isNull();
    }

    @Test
    @FlinkTableTest(engine = Engine.MINI_CLUSTER)
    void kitDependenciesSufficeForMiniCluster(TableKit kit) {
        kit.createTable("numbers", "n DECIMAL(3, 1)").add("| n |\n| 1.5 |");

        assertThat(kit.env().sqlQuery("SELECT n * 2 FROM numbers"))
                .changelog()
                .containsExactly(insert(3));
    }
}
