package dev.tabletestkit.examples.races;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.updateAfter;
import static dev.tabletestkit.Changes.updateBefore;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import org.apache.flink.table.functions.ScalarFunction;

/** Jobs that go wrong between subtasks, each on the smallest input that shows it. */
public final class Races {
    private static final String[] TWO_READINGS = {"a, 1, 10:00:01", "a, 2, 10:00:02"};
    private static final String LATEST =
            "SELECT id, v FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY %s) AS place FROM readings) WHERE place = 1";

    private Races() {}

    public static List<Fault> all() {
        return List.of(
                Fault.of(
                        "A join key changes, with no materializer",
                        "NONE",
                        "AUTO",
                        Races::orderChangesItsCustomer),
                Fault.of(
                        "A row moves to another partition of a top-N",
                        "NONE",
                        "FORCE",
                        Races::itemChangesItsShelf),
                Fault.of(
                        "A sink's own parallelism, with no shuffle by key",
                        "NONE",
                        "AUTO",
                        Races::sinkHasItsOwnParallelism),
                Fault.of(
                        "Changes are partitioned by a column that changes",
                        "region",
                        "id",
                        Races::accountChangesItsRegion),
                Fault.of(
                        "Events go straight into a keyed sink",
                        false,
                        true,
                        (kit, ordered) -> {
                            FixtureTable readings = readings(kit, TWO_READINGS);
                            if (ordered) {
                                readings.partitionedBy("id");
                            }
                            kit.executeScript(
                                    "CREATE TABLE `result` (id STRING PRIMARY KEY NOT ENFORCED, v INT) WITH ('connector' = 'upsert-kafka'); INSERT INTO `result` SELECT id, v FROM readings");
                        }),
                query(
                        "The latest row by processing time",
                        LATEST.formatted("seen DESC"),
                        LATEST.formatted("ts DESC"),
                        TWO_READINGS),
                query(
                        "The latest row, with equal event times",
                        LATEST.formatted("ts DESC"),
                        LATEST.formatted("v DESC"),
                        "a, 1, 10:00:01",
                        "a, 2, 10:00:01"),
                query(
                        "FIRST_VALUE",
                        "SELECT id, FIRST_VALUE(v) AS v FROM readings GROUP BY id",
                        LATEST.formatted("ts"),
                        TWO_READINGS),
                query(
                        "LISTAGG",
                        "SELECT LISTAGG(CAST(v AS STRING)) AS vs FROM readings GROUP BY id",
                        "SELECT ARRAY_SORT(ARRAY_AGG(v)) AS vs FROM readings GROUP BY id",
                        TWO_READINGS),
                query(
                        "LIMIT with no ORDER BY",
                        "SELECT v FROM readings LIMIT 1",
                        "SELECT v FROM readings ORDER BY v LIMIT 1",
                        TWO_READINGS),
                query(
                        "A running total by processing time",
                        "SELECT v, SUM(v) OVER (PARTITION BY id ORDER BY seen) AS total FROM readings",
                        "SELECT v, SUM(v) OVER (PARTITION BY id ORDER BY ts) AS total FROM readings",
                        TWO_READINGS),
                query("A pattern by processing time", rise("seen"), rise("ts"), TWO_READINGS),
                query(
                        "A sum of doubles",
                        "SELECT SUM(CAST(v AS DOUBLE) / 10) AS total FROM readings",
                        "SELECT SUM(CAST(v AS DECIMAL(9, 1)) / 10) AS total FROM readings",
                        "a, 1, 10:00:01",
                        "a, 2, 10:00:02",
                        "a, 3, 10:00:03"),
                query(
                        "A function numbers rows in a field",
                        "SELECT v, numbered(v) AS n FROM readings",
                        "SELECT v, COUNT(*) OVER (ORDER BY ts) AS n FROM readings",
                        TWO_READINGS),
                query(
                        "A function drops repeats by a set in a field",
                        "SELECT id FROM readings WHERE isNew(id)",
                        "SELECT DISTINCT id FROM readings",
                        TWO_READINGS),
                Fault.of(
                        "A row is late only if the watermark is faster",
                        "0",
                        "5",
                        Races::rowIsOutOfOrder),
                Fault.of(
                        "Two inserts write one key",
                        "id",
                        "id, origin",
                        Races::twoInsertsShareASink),
                Fault.of(
                        "A job reads a topic that another fills from many subtasks",
                        "LAST_VALUE(total)",
                        "MAX(total)",
                        Races::jobsChainThroughATopic));
    }

    private static String rise(String time) {
        return "SELECT * FROM readings MATCH_RECOGNIZE (PARTITION BY id ORDER BY %s MEASURES B.v AS v PATTERN (A B) DEFINE B AS B.v > A.v) AS rises"
                .formatted(time);
    }

    private static Fault query(String name, String faulty, String fixed, String... rows) {
        return Fault.of(
                name,
                faulty,
                fixed,
                (kit, query) -> {
                    kit.env().createTemporaryFunction("numbered", Numbered.class);
                    kit.env().createTemporaryFunction("isNew", IsNew.class);
                    kit.executeScript(
                            readingsWithDelay("5")
                                    + "CREATE TABLE `result` WITH ('connector' = 'print') AS "
                                    + query);
                    add(kit.table("readings"), rows);
                    // These two operators sort by processing time, and so wait for the clock.
                    if (query.matches(".*ORDER BY seen(\\)| MEASURES).*")) {
                        kit.advanceClock(Duration.ofSeconds(1));
                    }
                });
    }

    private static String readingsWithDelay(String seconds) {
        return "CREATE TABLE readings (id STRING NOT NULL, v INT, ts TIMESTAMP(3), seen AS PROCTIME(), WATERMARK FOR ts AS ts - INTERVAL '%s' SECOND) WITH ('connector' = 'kafka', 'format' = 'json');"
                .formatted(seconds);
    }

    private static FixtureTable readings(TableKit kit, String... rows) {
        kit.executeScript(readingsWithDelay("5"));
        return add(kit.table("readings"), rows);
    }

    private static FixtureTable add(FixtureTable readings, String... rows) {
        for (String row : rows) {
            String[] cells = row.split(", ", -1);
            readings.add(insert(cells[0], Integer.valueOf(cells[1]), "2026-03-01 " + cells[2]));
        }
        return readings;
    }

    static void orderChangesItsCustomer(TableKit kit, String materialize) {
        kit.executeScript(
                """
                SET 'table.exec.sink.upsert-materialize' = '%s';
                CREATE TABLE orders (id INT PRIMARY KEY NOT ENFORCED, customer INT) WITH ('connector' = 'mysql-cdc');
                CREATE TABLE customers (id INT PRIMARY KEY NOT ENFORCED, name STRING) WITH ('connector' = 'mysql-cdc');
                CREATE TABLE `result` (id INT PRIMARY KEY NOT ENFORCED, customer INT, name STRING) WITH ('connector' = 'jdbc');
                INSERT INTO `result` SELECT o.id, o.customer, c.name FROM orders o LEFT JOIN customers c ON o.customer = c.id;
                """
                        .formatted(materialize));
        kit.table("customers");
        kit.table("orders").add(insert(1, 1), updateBefore(1, 1), updateAfter(1, 2));
    }

    private static void itemChangesItsShelf(TableKit kit, String materialize) {
        kit.executeScript(
                """
                SET 'table.exec.sink.upsert-materialize' = '%s';
                CREATE TABLE items (id INT PRIMARY KEY NOT ENFORCED, shelf STRING, price INT) WITH ('connector' = 'mysql-cdc');
                CREATE TABLE `result` (id INT PRIMARY KEY NOT ENFORCED, shelf STRING) WITH ('connector' = 'jdbc');
                INSERT INTO `result`
                SELECT id, shelf FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY shelf ORDER BY price) AS place FROM items) WHERE place <= 3;
                """
                        .formatted(materialize));
        kit.table("items")
                .add(insert(1, "top", 5), updateBefore(1, "top", 5), updateAfter(1, "low", 5));
    }

    private static void sinkHasItsOwnParallelism(TableKit kit, String shuffle) {
        readings(kit, TWO_READINGS);
        kit.executeScript(
                """
                SET 'table.exec.sink.keyed-shuffle' = '%s';
                CREATE TABLE `result` (id STRING PRIMARY KEY NOT ENFORCED, total INT) WITH ('connector' = 'jdbc', 'sink.parallelism' = '8');
                INSERT INTO `result` SELECT id, SUM(v) FROM readings GROUP BY id;
                """
                        .formatted(shuffle));
    }

    private static void accountChangesItsRegion(TableKit kit, String partitionColumn) {
        kit.executeScript(
                """
                CREATE TABLE accounts (id INT PRIMARY KEY NOT ENFORCED, region STRING) WITH ('connector' = 'kafka', 'format' = 'debezium-json');
                CREATE TABLE `result` (id INT PRIMARY KEY NOT ENFORCED, region STRING) WITH ('connector' = 'jdbc');
                INSERT INTO `result` SELECT * FROM accounts;
                """);
        kit.table("accounts")
                .partitionedBy(partitionColumn)
                .add(insert(1, "east"), updateBefore(1, "east"), updateAfter(1, "west"));
    }

    private static void rowIsOutOfOrder(TableKit kit, String delay) {
        kit.executeScript(
                readingsWithDelay(delay)
                        + "CREATE TABLE `result` WITH ('connector' = 'print') AS SELECT COUNT(*) AS n FROM readings GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE)");
        add(kit.table("readings"), "a, 1, 10:01:00", "a, 2, 10:00:59");
    }

    private static void twoInsertsShareASink(TableKit kit, String key) {
        kit.createTable("web", "id INT NOT NULL").add(insert(1));
        kit.createTable("shop", "id INT NOT NULL").add(insert(1));
        kit.executeScript(
                """
                CREATE TABLE `result` (id INT, origin STRING, PRIMARY KEY (%s) NOT ENFORCED) WITH ('connector' = 'jdbc');
                BEGIN STATEMENT SET;
                INSERT INTO `result` SELECT id, 'web' FROM web;
                INSERT INTO `result` SELECT id, 'shop' FROM shop;
                END;
                """
                        .formatted(key));
    }

    private static void jobsChainThroughATopic(TableKit kit, String aggregate) {
        readings(kit, "a, 1, 10:00:01", "b, 2, 10:00:02");
        kit.executeScript(
                """
                CREATE TABLE doubled (total INT) WITH ('connector' = 'kafka', 'format' = 'json');
                INSERT INTO doubled SELECT 2 * v FROM readings;
                CREATE TABLE `result` WITH ('connector' = 'print') AS SELECT %s AS total FROM doubled;
                """
                        .formatted(aggregate));
    }

    public static class Numbered extends ScalarFunction {
        private int rows;

        public int eval(Integer unused) {
            return ++rows;
        }
    }

    public static class IsNew extends ScalarFunction {
        private final HashSet<String> seen = new HashSet<>();

        public boolean eval(String id) {
            return seen.add(id);
        }
    }
}
