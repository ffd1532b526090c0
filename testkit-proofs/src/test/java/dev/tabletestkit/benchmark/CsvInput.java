package dev.tabletestkit.benchmark;

import dev.tabletestkit.TableKit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;

/** Reads the orders from a CSV file. Both variants write the file in the timed section. */
final class CsvInput {

    static final String HEADER = "id,customer,product,quantity,price,ts\n";

    private CsvInput() {}

    static List<List<Row>> runPlain(Workload workload) throws Exception {
        Path file = writeCsv(workload, "");
        try {

            TableEnvironment env =
                    PlainFlink.createEnvironment(workload, RuntimeExecutionMode.STREAMING, 1);
            env.dropTemporaryView("orders");
            env.executeSql(
                    "CREATE TABLE orders (%s) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%s')"
                            .formatted(Workload.ORDERS, file.toUri()));
            return List.of(PlainFlink.collectFinalRows(env.sqlQuery(workload.queries().get(0))));
        } finally {
            Files.delete(file);
        }
    }

    static void runKit(Workload workload, List<List<Row>> expected) throws IOException {
        Path file = writeCsv(workload, HEADER);
        try (TableKit kit = TableKit.create()) {
            kit.createTable("orders", Workload.ORDERS).load(file);
            KitVariant.assertRows(kit.env().sqlQuery(workload.queries().get(0)), expected);
        } finally {
            Files.delete(file);
        }
    }

    private static Path writeCsv(Workload workload, String header) throws IOException {
        return Files.writeString(Files.createTempFile("orders", ".csv"), toCsv(workload, header));
    }

    static String toCsv(Workload workload, String header) {
        return header + String.join("\n", workload.csvLines());
    }
}
