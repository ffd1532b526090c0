package dev.tabletestkit.examples.jobs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;

/** Runs a SQL script and waits for its jobs. */
public final class SqlRunner {
    private static final Pattern SET = Pattern.compile("SET '(.+?)' = '(.*)'");

    private SqlRunner() {}

    public static void main(String[] args) throws Exception {
        TableEnvironment env = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        String script = Files.readString(Path.of(args[0])).replaceAll("(?m)^--.*$", "");

        List<TableResult> results = new ArrayList<>();
        for (String statement : script.strip().split(";\\s*(\\R|$)", -1)) {
            Matcher setting = SET.matcher(statement.strip());
            if (setting.matches()) {
                env.getConfig().set(setting.group(1), setting.group(2));
            } else if (!statement.isBlank()) {
                results.add(env.executeSql(statement));
            }
        }
        for (TableResult result : results) {
            result.await();
        }
    }
}
