package dev.tabletestkit.examples.jobs;

import java.time.LocalDate;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** Rebuilds one day of a lakehouse table, in batch mode. */
public final class DailySalesJob {
    private DailySalesJob() {}

    public static void main(String[] args) throws Exception {
        LocalDate day = LocalDate.parse(args[0]);
        TableEnvironment env = TableEnvironment.create(EnvironmentSettings.inBatchMode());
        env.executeSql("CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = 's3://lake/')");
        env.executeSql("USE CATALOG lake");
        env.executeSql("USE ods");
        env.executeSql("CREATE DATABASE IF NOT EXISTS dws");
        env.executeSql(
                """
                CREATE TABLE IF NOT EXISTS dws.daily_sales (product STRING, total DECIMAL(38, 2), sold_on DATE)
                PARTITIONED BY (sold_on)\
                """);

        env.executeSql(
                        """
                        INSERT OVERWRITE dws.daily_sales
                        SELECT product, SUM(amount), sold_on FROM orders WHERE sold_on = DATE '%s'
                        GROUP BY product, sold_on\
                        """
                                .formatted(day))
                .await();
    }
}
