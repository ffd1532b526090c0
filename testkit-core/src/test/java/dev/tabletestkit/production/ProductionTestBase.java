package dev.tabletestkit.production;

import dev.tabletestkit.TableKit;
import org.apache.flink.table.api.Table;
import org.junit.jupiter.api.AfterEach;

/** Manages the kit directly, because the JUnit extension is in a downstream module. */
abstract class ProductionTestBase {
    final TableKit kit = TableKit.builder().variable("stage", "qa").variable("limit", "1").build();

    @AfterEach
    void closeKit() {
        kit.close();
    }

    Table query(String sql) {
        return kit.env().sqlQuery(sql);
    }
}
