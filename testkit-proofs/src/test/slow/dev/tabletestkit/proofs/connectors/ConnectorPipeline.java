package dev.tabletestkit.proofs.connectors;

import dev.tabletestkit.Message;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.proofs.EmbeddedKafkaBroker;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;

/** Jobs that run sequentially over input messages, on stand-ins and on real servers. */
final class ConnectorPipeline {
    private static final AtomicInteger NEXT_ID = new AtomicInteger();

    /** Messages by topic and sorted rows by query, or the failure of a job. */
    record Outcome(Map<String, List<?>> results, String failure) {}

    private final String name;
    private final String prefix =
            "p" + ProcessHandle.current().pid() + "_" + NEXT_ID.incrementAndGet() + "_";
    private final StringBuilder tables =
            new StringBuilder("SET 'table.exec.sink.require-on-conflict' = 'false';\n");
    private final Set<String> topics = new TreeSet<>();
    private final List<String> serverTables = new ArrayList<>();
    private final Map<String, List<Message>> input = new LinkedHashMap<>();
    private final List<String> inserts = new ArrayList<>();
    private final List<String> outputs = new ArrayList<>();
    private final List<String> queries = new ArrayList<>();
    private boolean comparesTimestamps;

    ConnectorPipeline(String name) {
        this.name = name;
    }

    /** A table's topic is the part of its name before the first underscore. */
    ConnectorPipeline withKafkaTable(String table, String columns, String options) {
        return addTopicTable(
                "kafka", table, columns, "'scan.startup.mode' = 'earliest-offset', " + options);
    }

    ConnectorPipeline withUpsertKafkaTable(String table, String columns, String options) {
        return addTopicTable("upsert-kafka", table, columns, options);
    }

    private ConnectorPipeline addTopicTable(
            String connector, String table, String columns, String options) {
        topics.add(getTopicName(table));
        return addTable(
                table,
                columns,
                "'connector' = '%s', 'topic' = '%s', 'properties.bootstrap.servers' = '${kafka}', 'scan.bounded.mode' = 'latest-offset', %s"
                        .formatted(connector, getTopicName(table), options));
    }

    private String getTopicName(String table) {
        return prefix + table.replaceAll("_.*", "");
    }

    ConnectorPipeline withJdbcTable(String table, String columns) {
        serverTables.add(
                "CREATE TABLE %s%s (%s)"
                        .formatted(
                                prefix,
                                table,
                                columns.replace(" NOT ENFORCED", "").replace("STRING", "TEXT")));
        return addTable(
                table,
                columns,
                "'connector' = 'jdbc', 'url' = '${postgres}', 'username' = 'testkit', 'password' = 'none', 'table-name' = '%s%s'"
                        .formatted(prefix, table));
    }

    ConnectorPipeline withPaimonTable(String table, String columns, String options) {
        return addTable(
                table,
                columns,
                "'connector' = 'paimon', 'path' = '${directory}/%s', 'auto-create' = 'true', 'bucket' = '1'%s"
                        .formatted(table, options.isEmpty() ? "" : ", " + options));
    }

    private ConnectorPipeline addTable(String table, String columns, String options) {
        tables.append("CREATE TABLE %s (%s) WITH (%s);%n".formatted(table, columns, options));
        return this;
    }

    ConnectorPipeline withInput(String table, Message... messages) {
        input.put(table, List.of(messages));
        return this;
    }

    ConnectorPipeline withInput(String table, String... values) {
        return withInput(table, Stream.of(values).map(Message::of).toArray(Message[]::new));
    }

    ConnectorPipeline withInserts(String... statements) {
        Collections.addAll(inserts, statements);
        return this;
    }

    ConnectorPipeline withOutputs(String... sinks) {
        Collections.addAll(outputs, sinks);
        return this;
    }

    /** Also compares timestamps. Off by default, as a real producer uses the wall clock. */
    ConnectorPipeline withTimestamps() {
        comparesTimestamps = true;
        return this;
    }

    ConnectorPipeline withQueries(String... sql) {
        Collections.addAll(queries, sql);
        return this;
    }

    Outcome runOnStandIns() {
        try (TableKit kit = TableKit.create()) {
            kit.executeScript(tables.toString());
            input.forEach((table, messages) ->
                    kit.table(table).addMessages(messages.toArray(Message[]::new)));
            return runJobs(kit, table -> kit.output(table).messages());
        } catch (IllegalArgumentException decodeError) {
            return toFailedOutcome(decodeError);
        }
    }

    Outcome runOnServers(Path directory) throws Exception {
        String postgres =
                Objects.requireNonNull(
                        System.getProperty("postgres.url"),
                        "Run `.ci/run proofs`, which starts PostgreSQL.");
        try (java.sql.Connection connection =
                        DriverManager.getConnection(postgres, "testkit", "none");
                java.sql.Statement statement = connection.createStatement()) {
            for (String ddl : serverTables) {
                statement.execute(ddl);
            }
        }
        EmbeddedKafkaBroker.createTopics(topics);
        for (Map.Entry<String, List<Message>> table : input.entrySet()) {
            EmbeddedKafkaBroker.send(getTopicName(table.getKey()), table.getValue());
        }
        try (TableKit kit =
                TableKit.builder()
                        .realConnectors("kafka", "upsert-kafka", "jdbc", "paimon")
                        .variable("kafka", EmbeddedKafkaBroker.getBootstrapServers())
                        .variable("postgres", postgres)
                        .variable("directory", directory.toString())
                        .timeout(Duration.ofMinutes(2))
                        .build()) {
            kit.executeScript(tables.toString());
            return runJobs(kit, table -> EmbeddedKafkaBroker.readCommitted(getTopicName(table)));
        }
    }

    private Outcome runJobs(TableKit kit, Function<String, List<Message>> readMessages) {
        try {
            for (String insert : inserts) {
                kit.env().executeSql(insert).await();
            }
        } catch (Exception e) {
            return toFailedOutcome(e);
        }
        Map<String, List<?>> results = new LinkedHashMap<>();
        for (String table : outputs) {
            results.put(
                    table,
                    readMessages.apply(table).stream()
                            .map(message ->
                                    comparesTimestamps
                                            ? message
                                            : message.withTimestamp(Instant.EPOCH))
                            .toList());
        }
        kit.executeScript("SET 'execution.runtime-mode' = 'batch'");
        for (String query : queries) {
            results.put(
                    query,
                    CollectionUtil.iteratorToList(kit.env().executeSql(query).collect()).stream()
                            .map(ConnectorPipeline::formatValues)
                            .sorted()
                            .toList());
        }
        return new Outcome(results, "");
    }

    /** Strips the row kind, because Paimon returns the kind with which a row was written. */
    private static String formatValues(Row row) {
        return row.toString().substring(2);
    }

    private static Outcome toFailedOutcome(Exception e) {
        return new Outcome(Map.of(), ExceptionUtils.getStackTrace(e));
    }

    @Override
    public String toString() {
        return name;
    }
}
