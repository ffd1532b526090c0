# The launcher archives the classes that these tests load.
sql: |
  CREATE TABLE events (
    k STRING, v DECIMAL(10, 2), n INT, ts TIMESTAMP(3), seen AS PROCTIME(),
    WATERMARK FOR ts AS ts - INTERVAL '1' SECOND
  ) WITH ('connector' = 'kafka', 'topic' = 'events', 'format' = 'json');
  CREATE TABLE names (k STRING, name STRING, PRIMARY KEY (k) NOT ENFORCED) WITH ('connector' = 'jdbc');
  CREATE TABLE totals (k STRING, total DECIMAL(38, 2), PRIMARY KEY (k) NOT ENFORCED)
  WITH ('connector' = 'upsert-kafka', 'topic' = 'totals', 'key.format' = 'csv', 'value.format' = 'json');
  INSERT INTO totals SELECT k, SUM(v) FROM events WHERE n > 0 GROUP BY k;
given:
  names: [{k: a, name: Ann}]
  events: |
    | k | v   | n | ts                  |
    | a | 1.5 | 1 | 2026-01-01 00:00:00 |
    | a | 2.5 | 2 | 2026-01-01 00:00:01 |
tests:
  - name: aggregates
    expect: {totals: [{k: a, total: 4}]}
    checks: [restart, parallelism, crash]
  - name: windows, joins and ranks
    queries:
      windows: |
        SELECT window_start, COUNT(DISTINCT k) AS c
        FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end
      joined: SELECT UPPER(name), CASE WHEN n > 1 THEN 'many' END FROM events JOIN names ON events.k = names.k
      found: SELECT name FROM events AS e LEFT JOIN names FOR SYSTEM_TIME AS OF e.seen AS p ON e.k = p.k
      ranked: SELECT k FROM (SELECT k, ROW_NUMBER() OVER (PARTITION BY k ORDER BY n DESC) AS r FROM events) WHERE r = 1
    expect: {windows: {size: 1}, joined: {size: 2}, found: {size: 2}, ranked: {size: 1}}
