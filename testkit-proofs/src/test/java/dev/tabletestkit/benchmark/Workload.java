package dev.tabletestkit.benchmark;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.types.Row;

/**
 * The queries and input of one test, the same for both variants.
 *
 * @param queries one query, or several that a script writes to one sink each
 * @param csvLines the orders as CSV if the case starts from text, otherwise empty
 */
record Workload(Shape shape, List<String> queries, List<Row> orders, List<String> csvLines) {

    static final String ORDERS =
            "id BIGINT, customer STRING, product STRING, quantity INT, price INT, ts TIMESTAMP(3),"
                    + " WATERMARK FOR ts AS ts - INTERVAL '1' SECOND";
    static final String PRODUCTS = "product STRING, category STRING";
    static final int PRODUCT_COUNT = 8;

    enum Shape {
        FILTER,
        AGGREGATE,
        JOIN,
        WINDOW,
        TOP_N,
        OVER,
        SCRIPT
    }

    /** Returns the workload at {@code testIndex} in a suite that cycles through the shapes. */
    static Workload of(int testIndex, boolean newQuery, int rows, long seed) {
        List<Shape> shapes = List.of(Shape.values());
        Shape shape = shapes.get(testIndex % shapes.size());
        return of(shape, newQuery ? testIndex : 0, rows, seed + testIndex);
    }

    /** Each variant has different constants, and may differ in columns, keys and functions. */
    static Workload of(Shape shape, int variant, int rows, long seed) {
        SplittableRandom random = new SplittableRandom(variant);
        String key = pickRandom(random, "customer", "product");
        String value =
                pickRandom(random, "price", "quantity", "price * quantity") + " + " + variant;
        String function = pickRandom(random, "SUM", "MIN", "MAX", "AVG", "COUNT");
        String filter =
                "SELECT id, UPPER(%s) AS name, %s AS v FROM orders WHERE price > 20"
                        .formatted(key, value);
        String aggregate =
                "SELECT %s AS name, %s(%s) AS v, COUNT(*) AS n FROM orders GROUP BY %1$s"
                        .formatted(key, function, value);
        List<String> queries =
                switch (shape) {
                    case FILTER -> List.of(filter);
                    case AGGREGATE -> List.of(aggregate);
                    case JOIN ->
                            List.of(
                                    "SELECT id, category, %s AS v FROM orders o %s JOIN products p ON o.product = p.product"
                                            .formatted(value, pickRandom(random, "LEFT", "INNER")));
                    case WINDOW ->
                            List.of(
                                    ("SELECT window_start, %s, %s(%s) AS v FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '%d' MINUTE))"
                                                    + " GROUP BY window_start, window_end, %1$s")
                                            .formatted(
                                                    key, function, value, 1 + random.nextInt(5)));
                    case TOP_N ->
                            List.of(
                                    ("SELECT * FROM (SELECT id, %s, v, ROW_NUMBER() OVER (PARTITION BY %1$s ORDER BY v DESC, id) AS place"
                                                    + " FROM (SELECT *, %s AS v FROM orders)) WHERE place <= %d")
                                            .formatted(key, value, 2 + random.nextInt(3)));
                    case OVER ->
                            List.of(
                                    ("SELECT id, %s(%s) OVER (PARTITION BY %s ORDER BY ts ROWS BETWEEN %d PRECEDING AND CURRENT ROW) AS v"
                                                    + " FROM orders")
                                            .formatted(
                                                    function, value, key, 1 + random.nextInt(4)));
                    case SCRIPT ->
                            List.of(
                                    filter,
                                    "SELECT name, CAST(v AS BIGINT), n FROM (" + aggregate + ")");
                };
        return new Workload(shape, queries, generateOrders(rows, seed), List.of());
    }

    /** Formats the CSV in advance, since a user's file exists before the test is timed. */
    Workload withCsvLines() {
        DateTimeFormatter formatter = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");
        return new Workload(
                shape,
                queries,
                orders.subList(0, 1).stream().toList(),
                orders.stream()
                        .map(row ->
                                IntStream.range(0, row.getArity())
                                        .mapToObj(row::getField)
                                        .map(value ->
                                                value instanceof LocalDateTime time
                                                        ? formatter.format(time)
                                                        : String.valueOf(value))
                                        .collect(Collectors.joining(",")))
                        .toList());
    }

    private static String pickRandom(SplittableRandom random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static List<Row> generateOrders(int count, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        LocalDateTime start = LocalDateTime.of(2026, 3, 1, 10, 0);
        int customers = Math.max(4, Math.min(1000, count / 5));
        List<Row> rows = new ArrayList<>(count);
        for (long id = 0; id < count; id++) {
            rows.add(
                    Row.of(
                            id,
                            "c" + random.nextInt(customers),
                            "p" + random.nextInt(PRODUCT_COUNT + 1),
                            1 + random.nextInt(5),
                            1 + random.nextInt(100),
                            start.plusSeconds(11 * id)));
        }
        return rows;
    }

    static List<Row> createProducts() {
        return IntStream.range(0, PRODUCT_COUNT)
                .mapToObj(i -> Row.of("p" + i, "category " + i % 3))
                .toList();
    }

    /**
     * Returns the queries as a deployable script, with the sinks {@code sink0} and {@code sink1}.
     */
    String toScript() {
        return """
        CREATE TABLE orders (%s) WITH ('connector' = 'kafka', 'format' = 'json');
        CREATE TABLE sink0 (id BIGINT, name STRING, v INT) WITH ('connector' = 'kafka', 'format' = 'json');
        CREATE TABLE sink1 (name STRING PRIMARY KEY NOT ENFORCED, v BIGINT, n BIGINT) WITH ('connector' = 'jdbc');
        BEGIN STATEMENT SET;
        INSERT INTO sink0 %s;
        INSERT INTO sink1 %s;
        END;
        """
                .formatted(ORDERS, queries.get(0), queries.get(1));
    }
}
