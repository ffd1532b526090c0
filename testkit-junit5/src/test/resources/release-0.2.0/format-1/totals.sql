CREATE TABLE orders (customer STRING, amount INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
WITH ('connector' = 'kafka', 'topic' = '${topic}', 'format' = 'json');
CREATE TABLE totals (customer STRING, total INT, PRIMARY KEY (customer) NOT ENFORCED)
WITH ('connector' = 'upsert-kafka', 'topic' = 'totals', 'key.format' = 'raw', 'value.format' = 'json');
CREATE TEMPORARY VIEW sizable AS SELECT customer, amount FROM orders WHERE amount > 1;
INSERT INTO totals SELECT customer, SUM(amount) FROM sizable GROUP BY customer;
