package dev.tabletestkit.examples.races;

import static dev.tabletestkit.Changes.insert;

import dev.tabletestkit.FixtureTable;
import java.time.Duration;
import java.util.List;

/** Jobs that go wrong when they read their input again. */
public final class Crashes {
    private static final String TOPIC = "'connector' = 'kafka', 'format' = 'json'";
    private static final String EXACTLY_ONCE =
            TOPIC
                    + ", 'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = 'job'";

    private Crashes() {}

    public static List<Fault> all() {
        return List.of(
                Fault.of(
                        "An at-least-once topic",
                        TOPIC,
                        EXACTLY_ONCE,
                        (kit, options) -> {
                            kit.createTable("payments", "cents INT").add(insert(250));
                            kit.executeScript(
                                    "CREATE TABLE `result` (cents INT) WITH (%s); INSERT INTO `result` SELECT * FROM payments"
                                            .formatted(options));
                        }),
                Fault.of(
                        "A reader sees aborted transactions",
                        "read_uncommitted",
                        "read_committed",
                        (kit, isolation) -> {
                            kit.createTable("payments", "cents INT").add(insert(250));
                            kit.executeScript(
                                    """
                                    CREATE TABLE booked (cents INT) WITH (%s, 'properties.isolation.level' = '%s');
                                    CREATE TABLE `result` (id INT PRIMARY KEY NOT ENFORCED, total INT) WITH ('connector' = 'jdbc');
                                    INSERT INTO booked SELECT * FROM payments;
                                    INSERT INTO `result` SELECT 1, SUM(cents) FROM booked;
                                    """
                                            .formatted(EXACTLY_ONCE, isolation));
                        }),
                Fault.of(
                        "A sink's key comes from the clock",
                        "CAST(NOW() AS STRING)",
                        "CAST(id AS STRING)",
                        (kit, key) -> {
                            FixtureTable payments =
                                    kit.createTable("payments", "id INT NOT NULL, cents INT");
                            kit.executeScript(
                                    "CREATE TABLE `result` (k STRING PRIMARY KEY NOT ENFORCED, cents INT) WITH ('connector' = 'jdbc'); INSERT INTO `result` SELECT %s, cents FROM payments"
                                            .formatted(key));
                            payments.add(insert(1, 250));
                            kit.advanceClock(Duration.ofMinutes(1));
                        }));
    }
}
