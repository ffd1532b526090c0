package consumer;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;

import dev.tabletestkit.junit5.FlinkTableTest;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;

@FlinkTableTest
class ExpectedFileTest {

    @Test
    void matchesTheBuildsCopyOfAResource(TableEnvironment env) throws URISyntaxException {
        Path copy = Path.of(getClass().getResource("/expected/one.txt").toURI());

        assertThat(env.sqlQuery("SELECT 1 AS n")).rows().matchesFile(copy);
    }
}
