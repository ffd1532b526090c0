package dev.tabletestkit;

import dev.tabletestkit.assertions.TableKitAssertions;
import java.util.List;

/**
 * Runs a few typical queries as the training run for a class data sharing (CDS) archive. The JVM
 * cannot create an archive with a directory on the classpath, which every test runner has.
 */
public final class Rehearsal {
    private Rehearsal() {}

    /** Takes no arguments. */
    public static void main(String[] arguments) {
        try (TableKit kit = TableKit.create()) {
            kit.createTable(
                            "events",
                            "k STRING, v DECIMAL(10, 2), ts TIMESTAMP(3), WATERMARK FOR ts AS ts")
                    .add("| k | v | ts |\n| a | 1.5 | 2026-01-01 00:00:00 |");
            kit.executeScript(
                    """
                    CREATE TABLE totals (k STRING PRIMARY KEY NOT ENFORCED, total DECIMAL(38, 2)) WITH ('connector' = 'jdbc');
                    INSERT INTO totals SELECT k, SUM(v) FROM events WHERE v > 0 GROUP BY k
                    """);
            TableKitAssertions.assertThat(kit.output("totals"))
                    .survivesRestart()
                    .containsExactly(Changes.insert("a", 1.5));
            for (String query :
                    List.of(
                            "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end",
                            "SELECT UPPER(a.k) FROM events AS a JOIN events AS b ON a.k = b.k",
                            "SELECT k FROM (SELECT k, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC) AS n FROM events) WHERE n = 1")) {
                TableKitAssertions.assertThat(kit.env().sqlQuery(query)).rows().hasSize(1);
            }
        }
    }
}
