package dev.tabletestkit.upgrade;

import dev.tabletestkit.TableKit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;

/** Base for upgrade tests: builds versions of a job from table `t` to table `sink`. */
abstract class UpgradeTestBase {
    static final String SOURCE =
            "CREATE TABLE t (k INT, a INT, b INT) WITH ('connector' = 'kafka', 'format' = 'json');";
    static final String SUM = "SELECT k, SUM(a) FROM t GROUP BY k";

    final TableKit kit =
            TableKit.builder().config("table.exec.sink.require-on-conflict", "false").build();

    @AfterEach
    void closeKit() {
        kit.close();
    }

    static String buildJobSql(String query) {
        return SOURCE
                + "CREATE TABLE sink (k INT PRIMARY KEY NOT ENFORCED, n BIGINT) WITH ('connector' = 'upsert-kafka'); INSERT INTO sink "
                + query;
    }

    static Consumer<TableKit> asVersion(String sql) {
        return version -> version.executeScript(sql);
    }
}
