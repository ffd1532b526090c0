-- Prices each order in euros at the rate of its day, and adds the customer's name.
SET 'pipeline.name' = 'invoices-${stage}';
-- The planner loses track of the order's key in the joins, which Flink 2.3 would reject.
SET 'table.exec.sink.require-on-conflict' = 'false';

CREATE DATABASE IF NOT EXISTS ${stage};
USE ${stage};

CREATE TABLE orders (
  order_id    BIGINT,
  customer_id BIGINT,
  currency    STRING,
  amount      DECIMAL(10, 2),
  placed_at   TIMESTAMP(3),
  WATERMARK FOR placed_at AS placed_at,
  PRIMARY KEY (order_id) NOT ENFORCED
) WITH (
  'connector' = 'kafka',
  'topic' = '${stage}.shop.orders',
  'properties.bootstrap.servers' = '${kafka.servers}',
  'properties.group.id' = 'invoices',
  'value.format' = 'debezium-json'
);

CREATE TABLE rates (
  currency   STRING,
  in_euros   DECIMAL(8, 4),
  valid_from TIMESTAMP(3) METADATA FROM 'timestamp',
  WATERMARK FOR valid_from AS valid_from,
  PRIMARY KEY (currency) NOT ENFORCED
) WITH (
  'connector' = 'upsert-kafka',
  'topic' = '${stage}.treasury.rates',
  'properties.bootstrap.servers' = '${kafka.servers}',
  'key.format' = 'raw',
  'value.format' = 'json'
);

CREATE TABLE customers (
  customer_id BIGINT,
  name        STRING,
  PRIMARY KEY (customer_id) NOT ENFORCED
) WITH (
  'connector' = 'jdbc',
  'url' = '${crm.url}',
  'table-name' = 'customers',
  'username' = 'flink',
  'password' = '${crm.password}'
);

CREATE TABLE invoices (
  order_id BIGINT,
  customer STRING,
  euros    DECIMAL(12, 2),
  PRIMARY KEY (order_id) NOT ENFORCED
) WITH (
  'connector' = 'jdbc',
  'url' = '${billing.url}',
  'table-name' = 'invoices',
  'username' = 'flink',
  'password' = '${billing.password}'
);

CREATE TEMPORARY VIEW priced AS
SELECT o.order_id, o.customer_id,
       CAST(o.amount * r.in_euros AS DECIMAL(12, 2)) AS euros,
       PROCTIME() AS seen_at
FROM orders AS o
JOIN rates FOR SYSTEM_TIME AS OF o.placed_at AS r ON o.currency = r.currency;

INSERT INTO invoices
SELECT p.order_id, c.name, p.euros
FROM priced AS p
LEFT JOIN customers FOR SYSTEM_TIME AS OF p.seen_at AS c ON p.customer_id = c.customer_id;
