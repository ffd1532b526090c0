package dev.tabletestkit.proofs.connectors;

import dev.tabletestkit.internal.connector.format.TableFormats;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.factories.Factory;

/**
 * A connector with the minimal options that its factory accepts. No address in them is contacted.
 *
 * @param metadata a column that reads one of its metadata keys, or empty if it has none
 */
record RealConnector(String name, String options, String metadata) {
    private static final String KAFKA =
            "'topic' = 't', 'properties.bootstrap.servers' = 'broker.invalid:9092', ";
    private static final String DATABASE =
            "'hostname' = 'db.invalid', 'username' = 'u', 'password' = 'p', 'database-name' = 'd', 'table-name' = 't'";
    private static final String SEARCH = "'hosts' = 'http://search.invalid:9200', 'index' = 'i'";
    private static final String OP_TS = "m TIMESTAMP_LTZ(3) METADATA FROM 'op_ts' VIRTUAL";
    private static final String EARLIEST = "'scan.startup.mode' = 'earliest-offset', ";

    private static final List<RealConnector> ALL =
            List.of(
                    new RealConnector(
                            "kafka",
                            KAFKA + EARLIEST + "'format' = 'json'",
                            "m BIGINT METADATA FROM 'offset' VIRTUAL"),
                    new RealConnector(
                            "kafka",
                            KAFKA + EARLIEST + "'format' = 'debezium-json'",
                            "m TIMESTAMP(3) METADATA FROM 'value.source.timestamp' VIRTUAL"),
                    new RealConnector(
                            "kafka",
                            KAFKA
                                    + EARLIEST
                                    + "'format' = 'avro', 'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = 'x'",
                            "m TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'"),
                    new RealConnector(
                            "upsert-kafka",
                            KAFKA + "'key.format' = 'csv', 'value.format' = 'json'",
                            "m BIGINT METADATA FROM 'partition' VIRTUAL"),
                    new RealConnector(
                            "upsert-kafka",
                            KAFKA
                                    + "'key.format' = 'csv', 'value.format' = 'json', 'sink.buffer-flush.max-rows' = '9', 'sink.buffer-flush.interval' = '1s'",
                            ""),
                    new RealConnector(
                            "jdbc",
                            "'url' = 'jdbc:postgresql://db.invalid/d', 'table-name' = 't'",
                            ""),
                    new RealConnector(
                            "filesystem",
                            "'path' = '<directory>', 'format' = 'csv'",
                            "m STRING METADATA FROM 'file.name' VIRTUAL"),
                    new RealConnector(
                            "filesystem",
                            "'path' = '<directory>', 'format' = 'json', 'source.monitor-interval' = '1s'",
                            ""),
                    new RealConnector("datagen", "'rows-per-second' = '1'", ""),
                    new RealConnector("print", "'print-identifier' = 'p'", ""),
                    new RealConnector("blackhole", "", ""),
                    new RealConnector("mysql-cdc", DATABASE, OP_TS),
                    new RealConnector(
                            "postgres-cdc",
                            DATABASE + ", 'schema-name' = 's', 'slot.name' = 's'",
                            OP_TS),
                    new RealConnector(
                            "postgres-cdc",
                            DATABASE
                                    + ", 'schema-name' = 's', 'slot.name' = 's', 'scan.incremental.snapshot.enabled' = 'true', 'changelog-mode' = 'upsert'",
                            OP_TS),
                    new RealConnector(
                            "paimon", "'path' = '<directory>', 'auto-create' = 'true'", ""),
                    // The incremental sources of these two builds do not link with the other CDC
                    // jars.
                    new RealConnector(
                            "oracle-cdc",
                            DATABASE
                                    + ", 'schema-name' = 's', 'scan.incremental.snapshot.enabled' = 'false'",
                            OP_TS),
                    new RealConnector(
                            "sqlserver-cdc",
                            DATABASE + ", 'scan.incremental.snapshot.enabled' = 'false'",
                            OP_TS),
                    new RealConnector("db2-cdc", DATABASE, OP_TS),
                    new RealConnector("mongodb-cdc", "'hosts' = 'db.invalid:27017'", OP_TS),
                    new RealConnector(
                            "mongodb",
                            "'uri' = 'mongodb://db.invalid', 'database' = 'd', 'collection' = 'c'",
                            ""),
                    new RealConnector(
                            "kinesis",
                            "'stream' = 's', 'aws.region' = 'eu-west-1', 'format' = 'json'",
                            "m STRING METADATA FROM 'shard-id' VIRTUAL"),
                    new RealConnector(
                            "pulsar",
                            "'topics' = 't', 'service-url' = 'pulsar://broker.invalid:6650', 'format' = 'json'",
                            "m STRING METADATA FROM 'producer_name' VIRTUAL"),
                    new RealConnector(
                            "hbase-2.2",
                            "'table-name' = 't', 'zookeeper.quorum' = 'zookeeper.invalid'",
                            ""),
                    new RealConnector(
                            "dynamodb", "'table-name' = 't', 'aws.region' = 'eu-west-1'", ""),
                    new RealConnector("opensearch", SEARCH, ""),
                    new RealConnector("elasticsearch-6", SEARCH + ", 'document-type' = 'd'", ""),
                    new RealConnector("elasticsearch-7", SEARCH, ""),
                    new RealConnector(
                            "iceberg",
                            "'catalog-name' = 'c', 'catalog-type' = 'hadoop', 'warehouse' = '<directory>'",
                            ""),
                    new RealConnector(
                            "doris",
                            "'fenodes' = 'db.invalid:8030', 'table.identifier' = 'd.t', 'username' = 'u', 'password' = 'p', 'sink.enable-delete' = 'false', 'sink.enable-2pc' = 'false'",
                            ""));

    /** Returns the connectors that have a jar for the current Flink minor version. */
    static Stream<RealConnector> listAvailable() {
        return ALL.stream()
                .filter(connector ->
                        TableFormats.findFactory(
                                        Factory.class,
                                        connector.name,
                                        RealConnector.class.getClassLoader())
                                .isPresent());
    }

    /** Declares the table `t`. HBase needs column families, and MongoDB's key has a fixed name. */
    String createTableSql(boolean keyed, String extraColumns, String clause, String extraOptions) {
        String columns =
                name.startsWith("hbase")
                        ? "`_id` STRING, f ROW<n BIGINT>, g ROW<at_time TIMESTAMP(3)>, n AS f.n, at_time AS g.at_time"
                        : "`_id` STRING, n BIGINT, at_time TIMESTAMP(3)";
        return "CREATE TABLE t (%s) %s WITH (%s);\n"
                .formatted(
                        joinWithCommas(
                                columns,
                                extraColumns,
                                keyed ? "PRIMARY KEY (`_id`) NOT ENFORCED" : ""),
                        clause,
                        joinWithCommas("'connector' = '" + name + "'", options, extraOptions));
    }

    String createInsertSql(String id, String n, String time, String fromClause) {
        return (name.startsWith("hbase")
                        ? "INSERT INTO t SELECT %s, ROW(%s), ROW(%s) FROM %s"
                        : "INSERT INTO t (`_id`, n, at_time) SELECT %s, %s, %s FROM %s")
                .formatted(id, n, time, fromClause);
    }

    private static String joinWithCommas(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(", "));
    }

    @Override
    public String toString() {
        return name + " #" + ALL.indexOf(this);
    }
}
