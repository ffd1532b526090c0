-- Revenue per minute, for the sales dashboard.
SET 'pipeline.name' = 'revenue';
SET 'execution.checkpointing.interval' = '30 s';
SET 'execution.checkpointing.dir' = 's3://flink/checkpoints/revenue';
-- Flink 2.3 cannot tell that a window's start is as unique as its start and end.
SET 'table.exec.sink.require-on-conflict' = 'false';
-- The materializer would keep every window's row for ever.
SET 'table.exec.sink.upsert-materialize' = 'NONE';

CREATE TABLE sales (
  sold_at TIMESTAMP(3),
  amount  DECIMAL(10, 2),
  WATERMARK FOR sold_at AS sold_at - INTERVAL '10' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'shop.sales',
  'properties.bootstrap.servers' = '${kafka.servers}',
  'properties.group.id' = 'revenue',
  'scan.startup.mode' = 'group-offsets',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TABLE revenue (
  window_start TIMESTAMP(3),
  total        DECIMAL(38, 2),
  PRIMARY KEY (window_start) NOT ENFORCED
) WITH (
  'connector' = 'upsert-kafka',
  'topic' = 'dashboard.revenue',
  'properties.bootstrap.servers' = '${kafka.servers}',
  'key.format' = 'json',
  'value.format' = 'json'
);

INSERT INTO revenue
SELECT window_start, SUM(amount)
FROM TABLE(TUMBLE(TABLE sales, DESCRIPTOR(sold_at), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end;
