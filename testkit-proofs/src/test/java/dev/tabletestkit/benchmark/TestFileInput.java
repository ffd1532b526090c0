package dev.tabletestkit.benchmark;

import dev.tabletestkit.junit5.internal.testfile.YamlTestFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.flink.util.FileUtils;

/** Runs an aggregate workload as a YAML test file. */
final class TestFileInput {
    private TestFileInput() {}

    /** Writes the files in the timed section, like the CSV case. The rows go in a CSV file. */
    static void runKit(Workload workload, List<List<Row>> expected) throws Exception {
        Path directory = Files.createTempDirectory("test-file");
        try {
            Files.writeString(
                    directory.resolve("job.sql"),
                    "CREATE TABLE orders (%s); CREATE VIEW totals AS %s"
                            .formatted(Workload.ORDERS, workload.queries().get(0)));
            Files.writeString(
                    directory.resolve("orders.csv"), CsvInput.toCsv(workload, CsvInput.HEADER));
            Path file =
                    Files.writeString(
                            directory.resolve("job.test.yaml"),
                            formatYaml("job.sql", "orders.csv\n", expected));
            YamlTestFile.read(file).tests().get(0).run();
        } finally {
            FileUtils.deleteDirectory(directory.toFile());
        }
    }

    static String formatTestFile(String script, Workload workload, List<List<Row>> expected) {
        return formatYaml(
                script,
                formatTable("id | customer | product | quantity | price | ts", workload.orders()),
                expected);
    }

    private static String formatYaml(String script, String orders, List<List<Row>> expected) {
        return "scripts: "
                + script
                + "\ntests:\n  - name: totals\n    given:\n      orders: "
                + orders
                + "    expect:\n      totals: "
                + formatTable("name | v | n", expected.get(0));
    }

    private static String formatTable(String header, List<Row> rows) {
        return "|\n"
                + Stream.concat(
                                Stream.of(header),
                                rows.stream()
                                        .map(row ->
                                                IntStream.range(0, row.getArity())
                                                        .mapToObj(i ->
                                                                String.valueOf(row.getField(i)))
                                                        .collect(Collectors.joining(" | "))))
                        .map(line -> "        | " + line + " |\n")
                        .collect(Collectors.joining());
    }
}
